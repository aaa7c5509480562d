#include <algorithm>
#include <cstdlib>
#include <new>

#include "gpu/model.h"
#include "runtime/sized_struct.h"
#include "supple/supple_vulkan.h"

// clang-format off
#define SUPPLE_FUNCTIONS(F) \
    F(vkCreateDescriptorSetLayout) F(vkDestroyDescriptorSetLayout) F(vkCreatePipelineLayout) F(vkDestroyPipelineLayout) \
    F(vkCreateShaderModule) F(vkDestroyShaderModule) F(vkCreateComputePipelines) F(vkDestroyPipeline) \
    F(vkCreateDescriptorPool) F(vkDestroyDescriptorPool) F(vkAllocateDescriptorSets) F(vkUpdateDescriptorSets) \
    F(vkCmdBindPipeline) F(vkCmdBindDescriptorSets) F(vkCmdPushConstants) F(vkCmdDispatch) F(vkCmdPipelineBarrier)
// clang-format on

struct supple_vulkan {
    supple_vulkan_options options;
#define SUPPLE_DECLARE(name) PFN_##name name = nullptr;
    SUPPLE_FUNCTIONS(SUPPLE_DECLARE)
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkPipeline pipelines[SUPPLE_GPU_SHADERS] = {};
};

struct supple_vulkan_buffers {
    const supple_vulkan* vulkan;
    VkDeviceSize lengths[SUPPLE_GPU_BUFFERS] = {};
    VkDescriptorPool pool = VK_NULL_HANDLE;
    VkDescriptorSet set = VK_NULL_HANDLE;
};

namespace {

#include "gpu_shaders.h"

constexpr std::span<const uint32_t> kShaders[SUPPLE_GPU_SHADERS] = {k_inputs, k_layers,  k_keys, k_weights,
                                                                    k_shapes, k_surface, k_shade};

void* allocate(const VkAllocationCallbacks* callbacks, size_t bytes) {
    if (callbacks == nullptr) return std::malloc(bytes);
    return callbacks->pfnAllocation(callbacks->pUserData, bytes, alignof(std::max_align_t),
                                    VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
}

void release(const VkAllocationCallbacks* callbacks, void* memory) {
    callbacks != nullptr ? callbacks->pfnFree(callbacks->pUserData, memory) : std::free(memory);
}

bool create_pipeline(supple_vulkan& vk, size_t shader) {
    const supple_vulkan_options& options = vk.options;
    const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                           kShaders[shader].size_bytes(), kShaders[shader].data()};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main"},
                                        .layout = vk.layout};
    if (vk.vkCreateShaderModule(options.device, &code, options.allocator, &info.stage.module) != VK_SUCCESS)
        return false;
    const VkResult result = vk.vkCreateComputePipelines(options.device, options.pipeline_cache, 1, &info,
                                                        options.allocator, &vk.pipelines[shader]);
    vk.vkDestroyShaderModule(options.device, info.stage.module, options.allocator);
    return result == VK_SUCCESS;
}

bool create_pipelines(supple_vulkan& vk) {
    VkDescriptorSetLayoutBinding bindings[SUPPLE_GPU_BUFFERS];
    for (uint32_t i = 0; i < SUPPLE_GPU_BUFFERS; ++i)
        bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                 SUPPLE_GPU_BUFFERS, bindings};
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(supple_gpu_pass::constants)};
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &vk.set_layout, 1, &constants};
    bool is_made =
        vk.vkCreateDescriptorSetLayout(vk.options.device, &set, vk.options.allocator, &vk.set_layout) == VK_SUCCESS &&
        vk.vkCreatePipelineLayout(vk.options.device, &layout, vk.options.allocator, &vk.layout) == VK_SUCCESS;
    for (size_t shader = 0; shader < SUPPLE_GPU_SHADERS && is_made; ++shader) is_made = create_pipeline(vk, shader);
    return is_made;
}

bool fill_set(supple_vulkan_buffers& made, const VkDescriptorBufferInfo* buffers) {
    const supple_vulkan& vk = *made.vulkan;
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SUPPLE_GPU_BUFFERS};
    const VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
    if (vk.vkCreateDescriptorPool(vk.options.device, &pool, vk.options.allocator, &made.pool) != VK_SUCCESS)
        return false;
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, made.pool, 1,
                                             &vk.set_layout};
    if (vk.vkAllocateDescriptorSets(vk.options.device, &set, &made.set) != VK_SUCCESS) return false;
    for (uint32_t i = 0; i < SUPPLE_GPU_BUFFERS; ++i) {
        const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, made.set,   i, 0, 1,
                                            VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &buffers[i]};
        vk.vkUpdateDescriptorSets(vk.options.device, 1, &write, 0, nullptr);
        made.lengths[i] = buffers[i].range;
    }
    return true;
}

struct Recording {
    const supple_vulkan_buffers& buffers;
    VkCommandBuffer commands;
};

// The barrier comes first, so that an earlier job is done with the work buffer too.
void record_pass(void* user, const supple_gpu_pass* pass) {
    const auto& [buffers, commands] = *static_cast<const Recording*>(user);
    const supple_vulkan& vk = *buffers.vulkan;
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
                            &barrier, 0, nullptr, 0, nullptr);
    vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk.pipelines[pass->shader]);
    vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk.layout, 0, 1, &buffers.set, 0, nullptr);
    vk.vkCmdPushConstants(commands, vk.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof pass->constants, pass->constants);
    vk.vkCmdDispatch(commands, pass->groups[0], pass->groups[1], 1);
}

}  // namespace

supple_status supple_vulkan_create(const supple_vulkan_options* options, supple_vulkan** vulkan) {
    if (vulkan == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *vulkan = nullptr;
    if (!supple::runtime::has_size(options)) return SUPPLE_ERROR_ARGUMENT;
    supple_vulkan vk = {supple::runtime::read_sized(*options)};
    if (vk.options.device == VK_NULL_HANDLE || vk.options.get_device_proc_addr == nullptr) return SUPPLE_ERROR_ARGUMENT;
    bool has_all = true;
#define SUPPLE_FIND(name)                                                                                             \
    has_all &= (vk.name = reinterpret_cast<PFN_##name>(vk.options.get_device_proc_addr(vk.options.device, #name))) != \
               nullptr;
    SUPPLE_FUNCTIONS(SUPPLE_FIND)
    if (!has_all) return SUPPLE_ERROR_DEVICE;
    void* memory = allocate(vk.options.allocator, sizeof vk);
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    auto* made = new (memory) supple_vulkan(vk);
    if (!create_pipelines(*made)) {
        supple_vulkan_free(made);
        return SUPPLE_ERROR_DEVICE;
    }
    *vulkan = made;
    return SUPPLE_OK;
}

void supple_vulkan_free(supple_vulkan* vulkan) {
    if (vulkan == nullptr) return;
    const supple_vulkan_options& options = vulkan->options;
    for (VkPipeline pipeline : vulkan->pipelines)
        vulkan->vkDestroyPipeline(options.device, pipeline, options.allocator);
    vulkan->vkDestroyPipelineLayout(options.device, vulkan->layout, options.allocator);
    vulkan->vkDestroyDescriptorSetLayout(options.device, vulkan->set_layout, options.allocator);
    release(options.allocator, vulkan);
}

supple_status supple_vulkan_buffers_create(const supple_vulkan* vulkan, const VkDescriptorBufferInfo* buffers,
                                           supple_vulkan_buffers** set) {
    if (set == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *set = nullptr;
    const auto is_unsound = [](const VkDescriptorBufferInfo& info) {
        return info.buffer == VK_NULL_HANDLE || info.range == 0 || info.range == VK_WHOLE_SIZE;
    };
    if (vulkan == nullptr || buffers == nullptr || std::any_of(buffers, buffers + SUPPLE_GPU_BUFFERS, is_unsound))
        return SUPPLE_ERROR_ARGUMENT;
    void* memory = allocate(vulkan->options.allocator, sizeof(supple_vulkan_buffers));
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    auto* made = new (memory) supple_vulkan_buffers{vulkan};
    if (!fill_set(*made, buffers)) {
        supple_vulkan_buffers_free(made);
        return SUPPLE_ERROR_DEVICE;
    }
    *set = made;
    return SUPPLE_OK;
}

void supple_vulkan_buffers_free(supple_vulkan_buffers* set) {
    if (set == nullptr) return;
    const supple_vulkan& vk = *set->vulkan;
    vk.vkDestroyDescriptorPool(vk.options.device, set->pool, vk.options.allocator);
    release(vk.options.allocator, set);
}

supple_status supple_vulkan_record(const supple_vulkan_buffers* set, const supple_gpu_model* model,
                                   const supple_gpu_job* job, VkCommandBuffer commands) {
    supple_gpu_sizes sizes = {sizeof sizes};
    if (set == nullptr || commands == VK_NULL_HANDLE || !supple::runtime::has_size(job) ||
        supple_gpu_describe(model, &sizes) != SUPPLE_OK) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    const supple_gpu_job work = supple::runtime::read_sized(*job);
    const VkDeviceSize* lengths = set->lengths;
    if (lengths[0] < sizes.model_bytes ||
        (uint64_t{work.first_record} + work.record_count) * sizes.frame_bytes > lengths[1] ||
        work.work_bytes > lengths[2] || work.vertex_stride == 0) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    uint64_t slots = lengths[4] / work.vertex_stride / model->geometry->slots.size();
    if (sizes.state_bytes > 0) slots = std::min(slots, lengths[3] / sizes.state_bytes);
    Recording recording = {*set, commands};
    return supple::gpu::list_passes(model, job, static_cast<uint32_t>(std::min<uint64_t>(slots, UINT32_MAX)),
                                    record_pass, &recording);
}
