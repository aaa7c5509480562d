#include "canvas.h"

#include <stb/stb_image_write.h>

#include "base/file.h"

namespace crowd {
namespace {

#include "crowd_shaders.h"

constexpr VkFormat kColour = VK_FORMAT_R8G8B8A8_UNORM, kDepth = VK_FORMAT_D32_SFLOAT;
constexpr VkShaderStageFlags kStages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

}  // namespace

Canvas::Canvas(const compute::Device& device) : device_(device), cleanup_(device) {
    VkImage depth = VK_NULL_HANDLE;
    const VkImageView views[] = {
        attach(kColour, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
               VK_IMAGE_ASPECT_COLOR_BIT, image_),
        attach(kDepth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, depth)};
    create_pass();
    framebuffer_ = SUPPLE_VK_MAKE(
        cleanup_, Framebuffer,
        {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_, 2, views, kSize.width, kSize.height, 1});
    create_pipeline();
}

VkImageView Canvas::attach(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect, VkImage& image) {
    image = SUPPLE_VK_MAKE(cleanup_, Image,
                           {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            nullptr,
                            0,
                            VK_IMAGE_TYPE_2D,
                            format,
                            {kSize.width, kSize.height, 1},
                            1,
                            1,
                            VK_SAMPLE_COUNT_1_BIT,
                            VK_IMAGE_TILING_OPTIMAL,
                            usage});
    VkMemoryRequirements requirements{};
    SUPPLE_VK(device_, vkGetImageMemoryRequirements)(device_.get(), image, &requirements);
    VkDeviceMemory memory = cleanup_.keep(device_.allocate(requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
                                          SUPPLE_VK(device_, vkFreeMemory));
    compute::require(SUPPLE_VK(device_, vkBindImageMemory)(device_.get(), image, memory, 0), "making an image");
    return SUPPLE_VK_MAKE(cleanup_, ImageView,
                          {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                           nullptr,
                           0,
                           image,
                           VK_IMAGE_VIEW_TYPE_2D,
                           format,
                           {},
                           {aspect, 0, 1, 0, 1}});
}

void Canvas::create_pass() {
    const auto cleared = [](VkFormat format, VkImageLayout last) {
        return VkAttachmentDescription{0,
                                       format,
                                       VK_SAMPLE_COUNT_1_BIT,
                                       VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       VK_ATTACHMENT_STORE_OP_STORE,
                                       VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       VK_IMAGE_LAYOUT_UNDEFINED,
                                       last};
    };
    const VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
                                depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentDescription attachments[] = {cleared(kColour, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL),
                                                   cleared(kDepth, depth.layout)};
    const VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                          .colorAttachmentCount = 1,
                                          .pColorAttachments = &colour,
                                          .pDepthStencilAttachment = &depth};
    pass_ = SUPPLE_VK_MAKE(cleanup_, RenderPass,
                           {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2, attachments, 1, &subpass});
}

void Canvas::create_pipeline() {
    const VkPushConstantRange constants = {kStages, 0, sizeof(Draw)};
    layout_ = SUPPLE_VK_MAKE(cleanup_, PipelineLayout,
                             {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &constants});
    const auto stage = [&](VkShaderStageFlagBits kind, std::span<const uint32_t> code) {
        VkShaderModule shader =
            SUPPLE_VK_MAKE(cleanup_, ShaderModule,
                           {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()});
        return VkPipelineShaderStageCreateInfo{
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, shader, "main"};
    };
    const VkPipelineShaderStageCreateInfo stages[] = {stage(VK_SHADER_STAGE_VERTEX_BIT, k_character),
                                                      stage(VK_SHADER_STAGE_FRAGMENT_BIT, k_lit)};
    const VkVertexInputBindingDescription binding = {0, 24, VK_VERTEX_INPUT_RATE_VERTEX};
    const VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
                                                            {1, 0, VK_FORMAT_R32G32B32_SFLOAT, 12}};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &binding, 2, attributes};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport = {0, 0, kSize.width, kSize.height, 0, 1};
    const VkRect2D all = {{}, kSize};
    const VkPipelineViewportStateCreateInfo view = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &all};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                          nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, nullptr, 0, VK_TRUE, VK_TRUE, VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque = {.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               nullptr,
                                               0,
                                               2,
                                               stages,
                                               &input,
                                               &assembly,
                                               nullptr,
                                               &view,
                                               &raster,
                                               &samples,
                                               &depth,
                                               &blend,
                                               nullptr,
                                               layout_,
                                               pass_};
    compute::require(
        SUPPLE_VK(device_, vkCreateGraphicsPipelines)(device_.get(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
        "compiling a shader");
    cleanup_.keep(pipeline_, SUPPLE_VK(device_, vkDestroyPipeline));
}

void Canvas::begin(VkCommandBuffer commands) const {
    const VkClearValue clears[] = {{.color = {{0.11F, 0.12F, 0.15F, 1}}}, {.depthStencil = {1, 0}}};
    const VkRenderPassBeginInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffer_, {{}, kSize}, 2, clears};
    SUPPLE_VK(device_, vkCmdBeginRenderPass)(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    SUPPLE_VK(device_, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
}

void Canvas::draw(VkCommandBuffer commands, const Draw& how, const compute::Buffer& vertices,
                  const compute::Buffer& corners, uint32_t first_vertex) const {
    const VkDescriptorBufferInfo all = vertices.whole();
    SUPPLE_VK(device_, vkCmdBindVertexBuffers)(commands, 0, 1, &all.buffer, &all.offset);
    SUPPLE_VK(device_, vkCmdBindIndexBuffer)(commands, corners.get(), 0, VK_INDEX_TYPE_UINT32);
    SUPPLE_VK(device_, vkCmdPushConstants)(commands, layout_, kStages, 0, sizeof how, &how);
    SUPPLE_VK(device_, vkCmdDrawIndexed)
    (commands, static_cast<uint32_t>(corners.size() / 4), 1, 0, static_cast<int32_t>(first_vertex), 0);
}

void Canvas::end(VkCommandBuffer commands) const { SUPPLE_VK(device_, vkCmdEndRenderPass)(commands); }

void Canvas::write_png(const std::filesystem::path& file) const {
    const compute::Buffer pixels(device_, size_t{4} * kSize.width * kSize.height, compute::Buffer::Home::kHost);
    device_.run([&](VkCommandBuffer commands) {
        const VkBufferImageCopy all = {
            0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {kSize.width, kSize.height, 1}};
        SUPPLE_VK(device_, vkCmdCopyImageToBuffer)
        (commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.get(), 1, &all);
    });
    std::string png;
    const auto append = [](void* to, void* bytes, int count) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
    };
    stbi_write_png_to_func(append, &png, kSize.width, kSize.height, 4, pixels.mapped(), 0);
    write_file(file, png);
}

}  // namespace crowd
