#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

// Calls a Vulkan function of a Device. The loader is opened at run time, so that the tools start without one.
#define SUPPLE_VK(device, name) (reinterpret_cast<PFN_##name>((device).find(#name)))

// A GPU for the tools, which have no engine to lend them one.
namespace supple::compute {

// Throws Error unless it is a success.
void require(VkResult result, const char* doing);

struct DeviceRequest {
    bool draws = false;
    std::vector<const char*> window_extensions;  // of the instance; with any, the device can make swapchains
};

// The best that there is, or the first whose name holds SUPPLE_GPU. SUPPLE_GPU_VALIDATION=1 turns on the validation
// layers. Safe from several threads. Throws Error.
class Device {
public:
    explicit Device(const DeviceRequest& request = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    std::string name() const { return properties_.deviceName; }
    // Such as lavapipe: right, but no measure of a GPU's speed.
    bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
    const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
    // Warnings and errors of the validation layers so far. They also go to standard error.
    size_t complaints() const { return complaints_; }

    PFN_vkVoidFunction find(const char* function) const { return find_(instance_, function); }
    VkInstance instance() const { return instance_; }
    VkPhysicalDevice physical() const { return physical_; }
    VkDevice get() const { return device_; }
    VkQueue queue() const { return queue_; }

    // Of a type that has `needed`, and `wished` too if there is one.
    VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags needed,
                            VkMemoryPropertyFlags wished = 0) const;

    // Runs some commands, and waits. They see all that earlier calls wrote, and the host sees what they write.
    void run(const std::function<void(VkCommandBuffer)>& record) const;
    // The same, and returns their seconds on the GPU's clock.
    double time(const std::function<void(VkCommandBuffer)>& record) const;
    // Later commands wait for earlier ones, and see their writes.
    void barrier(VkCommandBuffer commands) const;

private:
    void create_instance(const DeviceRequest& request);
    void choose_device(const DeviceRequest& request);
    void create_device(const DeviceRequest& request);
    void destroy();

    PFN_vkGetInstanceProcAddr find_ = nullptr;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties_{};
    uint32_t family_ = 0;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    mutable std::mutex queue_mutex_;
    std::atomic<size_t> complaints_ = 0;
};

// Destroys Vulkan objects in the reverse of the order in which they were given.
class Cleanup {
public:
    explicit Cleanup(const Device& device) : device_(device) {}
    Cleanup(const Cleanup&) = delete;
    Cleanup& operator=(const Cleanup&) = delete;
    ~Cleanup() {
        for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
    }

    template <class Handle, class Destroy>
    Handle keep(Handle handle, Destroy destroy) {
        steps_.emplace_back([device = device_.get(), handle, destroy] { destroy(device, handle, nullptr); });
        return handle;
    }

    template <class Info, class Handle, class Destroy>
    Handle make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy destroy, const Info& info, const char* doing) {
        Handle handle = VK_NULL_HANDLE;
        require(create(device_.get(), &info, nullptr, &handle), doing);
        return keep(handle, destroy);
    }

    const Device& device() const { return device_; }

private:
    const Device& device_;
    std::vector<std::function<void()>> steps_;
};

// Such as SUPPLE_VK_MAKE(cleanup, Fence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}).
#define SUPPLE_VK_MAKE(cleanup, Type, ...)                                                                        \
    (cleanup).make(SUPPLE_VK((cleanup).device(), vkCreate##Type), SUPPLE_VK((cleanup).device(), vkDestroy##Type), \
                   Vk##Type##CreateInfo __VA_ARGS__, "making a " #Type)

}  // namespace supple::compute
