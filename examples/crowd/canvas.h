#pragma once

#include <filesystem>
#include <glm/mat4x4.hpp>

#include "compute/buffer.h"

namespace crowd {

using namespace supple;

// As the shaders have it.
struct Draw {
    glm::mat4 camera;
    glm::vec4 colour, light, up;
};

// An image, and what it takes to draw lit meshes into it. A vertex is a position and a normal.
class Canvas {
public:
    static constexpr VkExtent2D kSize = {1280, 720};

    explicit Canvas(const compute::Device& device);

    void begin(VkCommandBuffer commands) const;
    void draw(VkCommandBuffer commands, const Draw& how, const compute::Buffer& vertices,
              const compute::Buffer& corners, uint32_t first_vertex) const;
    void end(VkCommandBuffer commands) const;

    // After `end`, it is ready to be copied from.
    VkImage image() const { return image_; }
    void write_png(const std::filesystem::path& file) const;

private:
    VkImageView attach(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect, VkImage& image);
    void create_pass();
    void create_pipeline();

    const compute::Device& device_;
    compute::Cleanup cleanup_;
    VkImage image_ = VK_NULL_HANDLE;
    VkRenderPass pass_ = VK_NULL_HANDLE;
    VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace crowd
