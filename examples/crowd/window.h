#pragma once

#include "canvas.h"

struct GLFWwindow;

namespace crowd {

// Shows a canvas. Throws Error.
class Window {
public:
    // What the device must be made with.
    static std::vector<const char*> extensions();

    explicit Window(const compute::Device& device);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    // False once it is closed.
    bool show(const Canvas& canvas);

private:
    void create_swapchain();

    const compute::Device& device_;
    GLFWwindow* window_ = nullptr;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
    VkExtent2D size_{};
    std::vector<VkImage> images_;
};

}  // namespace crowd
