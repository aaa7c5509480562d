#include "window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <utility>

#include "base/error.h"

namespace crowd {

std::vector<const char*> Window::extensions() {
    uint32_t count = 0;
    const char** names = glfwInit() == GLFW_TRUE ? glfwGetRequiredInstanceExtensions(&count) : nullptr;
    if (names == nullptr)
        throw Error("no_display", "there is no display that Vulkan can draw on", "", "Give --png FILE.");
    return {names, names + count};
}

Window::Window(const compute::Device& device) : device_(device) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window_ = glfwCreateWindow(Canvas::kSize.width, Canvas::kSize.height, "Supple", nullptr, nullptr);
    if (window_ == nullptr) throw Error("no_display", "no window can be opened", "", "Give --png FILE.");
    compute::require(glfwCreateWindowSurface(device.instance(), window_, nullptr, &surface_), "opening a window");
    create_swapchain();
}

Window::~Window() {
    SUPPLE_VK(device_, vkDeviceWaitIdle)(device_.get());
    SUPPLE_VK(device_, vkDestroySwapchainKHR)(device_.get(), swapchain_, nullptr);
    SUPPLE_VK(device_, vkDestroySurfaceKHR)(device_.instance(), surface_, nullptr);
    glfwDestroyWindow(window_);
}

void Window::create_swapchain() {
    VkSurfaceCapabilitiesKHR can{};
    compute::require(SUPPLE_VK(device_, vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(device_.physical(), surface_, &can),
                     "opening a window");
    size_ = can.currentExtent.width != UINT32_MAX ? can.currentExtent : Canvas::kSize;
    if (size_.width == 0 || size_.height == 0) return;
    const VkSwapchainCreateInfoKHR info = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           nullptr,
                                           0,
                                           surface_,
                                           can.minImageCount,
                                           VK_FORMAT_B8G8R8A8_UNORM,
                                           VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                           size_,
                                           1,
                                           VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                           VK_SHARING_MODE_EXCLUSIVE,
                                           0,
                                           nullptr,
                                           can.currentTransform,
                                           VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           VK_PRESENT_MODE_FIFO_KHR,
                                           VK_TRUE};
    SUPPLE_VK(device_, vkDeviceWaitIdle)(device_.get());
    SUPPLE_VK(device_, vkDestroySwapchainKHR)(device_.get(), std::exchange(swapchain_, VK_NULL_HANDLE), nullptr);
    compute::require(SUPPLE_VK(device_, vkCreateSwapchainKHR)(device_.get(), &info, nullptr, &swapchain_),
                     "opening a window");
    uint32_t count = 0;
    SUPPLE_VK(device_, vkGetSwapchainImagesKHR)(device_.get(), swapchain_, &count, nullptr);
    images_.resize(count);
    SUPPLE_VK(device_, vkGetSwapchainImagesKHR)(device_.get(), swapchain_, &count, images_.data());
}

bool Window::show(const Canvas& canvas) {
    glfwPollEvents();
    if (glfwWindowShouldClose(window_) != 0 || glfwGetKey(window_, GLFW_KEY_ESCAPE) == GLFW_PRESS) return false;
    compute::Cleanup cleanup(device_);
    VkFence ready = SUPPLE_VK_MAKE(cleanup, Fence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    uint32_t index = 0;
    if (size_.width == 0 || size_.height == 0 ||
        SUPPLE_VK(device_, vkAcquireNextImageKHR)(device_.get(), swapchain_, UINT64_MAX, VK_NULL_HANDLE, ready,
                                                  &index) < VK_SUCCESS) {
        create_swapchain();
        return true;
    }
    compute::require(SUPPLE_VK(device_, vkWaitForFences)(device_.get(), 1, &ready, VK_TRUE, UINT64_MAX),
                     "showing a frame");
    device_.run([&](VkCommandBuffer commands) {
        const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
            const VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                                  nullptr,
                                                  VK_ACCESS_TRANSFER_WRITE_BIT,
                                                  VK_ACCESS_TRANSFER_WRITE_BIT,
                                                  from,
                                                  to,
                                                  VK_QUEUE_FAMILY_IGNORED,
                                                  VK_QUEUE_FAMILY_IGNORED,
                                                  images_[index],
                                                  {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
            SUPPLE_VK(device_, vkCmdPipelineBarrier)
            (commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1,
             &barrier);
        };
        const auto corner = [](VkExtent2D size) {
            return VkOffset3D{static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
        };
        const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageBlit all = {colour, {{}, corner(Canvas::kSize)}, colour, {{}, corner(size_)}};
        change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        SUPPLE_VK(device_, vkCmdBlitImage)
        (commands, canvas.image(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, images_[index],
         VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &all, VK_FILTER_LINEAR);
        change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    });
    const VkPresentInfoKHR present = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 0, nullptr, 1, &swapchain_, &index};
    if (SUPPLE_VK(device_, vkQueuePresentKHR)(device_.queue(), &present) != VK_SUCCESS) create_swapchain();
    return true;
}

}  // namespace crowd
