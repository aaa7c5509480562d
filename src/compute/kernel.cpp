#include "compute/kernel.h"

namespace supple::compute {

Kernel::Kernel(const Device& device, std::span<const uint32_t> code) : cleanup_(device) {
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
    set_layout_ = SUPPLE_VK_MAKE(cleanup_, DescriptorSetLayout,
                                 {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    layout_ =
        SUPPLE_VK_MAKE(cleanup_, PipelineLayout,
                       {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &constants});
    VkShaderModule shader =
        SUPPLE_VK_MAKE(cleanup_, ShaderModule,
                       {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()});
    const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                                        VK_SHADER_STAGE_COMPUTE_BIT, shader, "main"},
                                              .layout = layout_};
    require(SUPPLE_VK(device, vkCreateComputePipelines)(device.get(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
            "compiling a shader");
    cleanup_.keep(pipeline_, SUPPLE_VK(device, vkDestroyPipeline));
}

void Kernel::run(const Buffer& buffer, std::span<const std::byte> constants,
                 const std::array<uint32_t, 3>& groups) const {
    const Device& device = cleanup_.device();
    Cleanup cleanup(device);
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    VkDescriptorPool pool = SUPPLE_VK_MAKE(cleanup, DescriptorPool,
                                           {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    const VkDescriptorSetAllocateInfo wanted = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                                &set_layout_};
    VkDescriptorSet set = VK_NULL_HANDLE;
    require(SUPPLE_VK(device, vkAllocateDescriptorSets)(device.get(), &wanted, &set), "binding a buffer");
    const VkDescriptorBufferInfo whole = buffer.whole();
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,   0, 0, 1,
                                        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &whole};
    SUPPLE_VK(device, vkUpdateDescriptorSets)(device.get(), 1, &write, 0, nullptr);
    device.run([&](VkCommandBuffer commands) {
        SUPPLE_VK(device, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
        SUPPLE_VK(device, vkCmdBindDescriptorSets)
        (commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set, 0, nullptr);
        SUPPLE_VK(device, vkCmdPushConstants)
        (commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, static_cast<uint32_t>(constants.size()), constants.data());
        SUPPLE_VK(device, vkCmdDispatch)(commands, groups[0], groups[1], groups[2]);
    });
}

}  // namespace supple::compute
