#include "compute/device.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "base/system.h"

namespace supple::compute {
namespace {

[[noreturn]] void refuse(const std::string& why) {
    throw Error("no_gpu", "there is no GPU to use", why, "Install a Vulkan driver for it, or use the CPU.");
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                        VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                        const VkDebugUtilsMessengerCallbackDataEXT* data, void* count) {
    ++*static_cast<std::atomic<size_t>*>(count);
    std::fprintf(stderr, "Vulkan: %s\n", data->pMessage);
    return VK_FALSE;
}

int rank(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) return 1;
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : 2;
}

}  // namespace

void require(VkResult result, const char* doing) {
    if (result == VK_SUCCESS) return;
    const bool is_full = result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY;
    throw Error("gpu_failed", std::string("the GPU failed in ") + doing,
                is_full ? "It is out of memory." : "Vulkan's result is " + std::to_string(result) + ".",
                "Close other programs that use it, update its driver, or use the CPU.");
}

Device::Device(const DeviceRequest& request) {
    try {
        create_instance(request);
        choose_device(request);
        create_device(request);
    } catch (...) {
        destroy();
        throw;
    }
}

Device::~Device() { destroy(); }

void Device::destroy() {
    if (device_ != VK_NULL_HANDLE) SUPPLE_VK(*this, vkDestroyDevice)(device_, nullptr);
    if (messenger_ != VK_NULL_HANDLE) SUPPLE_VK(*this, vkDestroyDebugUtilsMessengerEXT)(instance_, messenger_, nullptr);
    if (instance_ != VK_NULL_HANDLE) SUPPLE_VK(*this, vkDestroyInstance)(instance_, nullptr);
}

void Device::create_instance(const DeviceRequest& request) {
    for (const char* loader : {"libvulkan.so.1", "vulkan-1.dll", "libvulkan.1.dylib"}) {
        if (find_ == nullptr)
            find_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(system::find_function(loader, "vkGetInstanceProcAddr"));
    }
    if (find_ == nullptr) refuse("The Vulkan loader is not installed.");

    const bool validates = variable("SUPPLE_GPU_VALIDATION") == "1";
    const char* layer = "VK_LAYER_KHRONOS_validation";
    std::vector<const char*> extensions = request.window_extensions;
    if (validates)
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &hazards};
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Supple", .apiVersion = VK_API_VERSION_1_0};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       validates ? &features : nullptr,
                                       0,
                                       &application,
                                       validates ? 1U : 0U,
                                       &layer,
                                       static_cast<uint32_t>(extensions.size()),
                                       extensions.data()};
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = SUPPLE_VK(*this, vkCreateInstance)(&info, nullptr, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        refuse("SUPPLE_GPU_VALIDATION is set, and the validation layers are not installed.");
    if (result != VK_SUCCESS) refuse("Vulkan finds no driver.");
    instance_ = instance;
    if (!validates) return;
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        nullptr,
        0,
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        complain,
        &complaints_};
    require(SUPPLE_VK(*this, vkCreateDebugUtilsMessengerEXT)(instance_, &messenger, nullptr, &messenger_),
            "starting validation");
}

void Device::choose_device(const DeviceRequest& request) {
    std::vector<VkPhysicalDevice> all(64);
    auto count = static_cast<uint32_t>(all.size());
    if (SUPPLE_VK(*this, vkEnumeratePhysicalDevices)(instance_, &count, all.data()) < VK_SUCCESS) count = 0;
    all.resize(count);
    const std::string wanted = variable("SUPPLE_GPU");
    const VkQueueFlags needed = VK_QUEUE_COMPUTE_BIT | (request.draws ? VK_QUEUE_GRAPHICS_BIT : 0);
    std::string names;
    for (VkPhysicalDevice each : all) {
        VkPhysicalDeviceProperties properties{};
        SUPPLE_VK(*this, vkGetPhysicalDeviceProperties)(each, &properties);
        names += (names.empty() ? "" : ", ") + std::string(properties.deviceName);
        std::vector<VkQueueFamilyProperties> families(count = 32);
        SUPPLE_VK(*this, vkGetPhysicalDeviceQueueFamilyProperties)(each, &count, families.data());
        const auto family = std::ranges::find(families, needed, [&](const auto& f) { return f.queueFlags & needed; });
        if (family == families.end() || std::string(properties.deviceName).find(wanted) == std::string::npos ||
            (physical_ != VK_NULL_HANDLE && rank(properties.deviceType) <= rank(properties_.deviceType))) {
            continue;
        }
        physical_ = each;
        properties_ = properties;
        family_ = static_cast<uint32_t>(family - families.begin());
    }
    if (physical_ != VK_NULL_HANDLE) return;
    if (all.empty()) refuse("Vulkan lists no device.");
    refuse("Of " + names + ", none " + (wanted.empty() ? "can do the work." : "fits SUPPLE_GPU=" + wanted + "."));
}

void Device::create_device(const DeviceRequest& request) {
    const float priority = 1;
    const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceQueueCreateInfo queue = {
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,        nullptr,   0, 1, &queue, 0, nullptr,
                                     request.window_extensions.empty() ? 0U : 1U, &swapchain};
    require(SUPPLE_VK(*this, vkCreateDevice)(physical_, &info, nullptr, &device_), "starting");
    SUPPLE_VK(*this, vkGetDeviceQueue)(device_, family_, 0, &queue_);
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags needed,
                                VkMemoryPropertyFlags wished) const {
    VkPhysicalDeviceMemoryProperties types{};
    SUPPLE_VK(*this, vkGetPhysicalDeviceMemoryProperties)(physical_, &types);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    for (const VkMemoryPropertyFlags flags : {needed | wished, needed}) {
        for (uint32_t type = 0; type < types.memoryTypeCount; ++type) {
            if ((requirements.memoryTypeBits >> type & 1) == 0 ||
                (types.memoryTypes[type].propertyFlags & flags) != flags)
                continue;
            const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size,
                                               type};
            if (SUPPLE_VK(*this, vkAllocateMemory)(device_, &info, nullptr, &memory) == VK_SUCCESS) return memory;
        }
    }
    require(VK_ERROR_OUT_OF_DEVICE_MEMORY, "making room for a buffer");
    return memory;
}

void Device::barrier(VkCommandBuffer commands) const {
    const VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                 VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    SUPPLE_VK(*this, vkCmdPipelineBarrier)
    (commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all, 0, nullptr, 0,
     nullptr);
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) const {
    Cleanup cleanup(*this);
    VkCommandPool pool =
        SUPPLE_VK_MAKE(cleanup, CommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family_});
    VkFence fence = SUPPLE_VK_MAKE(cleanup, Fence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    const VkCommandBufferAllocateInfo wanted = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    require(SUPPLE_VK(*this, vkAllocateCommandBuffers)(device_, &wanted, &commands), "recording");
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    require(SUPPLE_VK(*this, vkBeginCommandBuffer)(commands, &begin), "recording");
    // Neither barrier holds up the work of other threads.
    const VkMemoryBarrier before = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, 0,
                                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    const VkMemoryBarrier after = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                   VK_ACCESS_HOST_READ_BIT};
    const auto add_barrier = SUPPLE_VK(*this, vkCmdPipelineBarrier);
    add_barrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &before, 0,
                nullptr, 0, nullptr);
    record(commands);
    add_barrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &after, 0, nullptr, 0,
                nullptr);
    require(SUPPLE_VK(*this, vkEndCommandBuffer)(commands), "recording");
    {
        const VkSubmitInfo submit = {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
        const std::lock_guard lock(queue_mutex_);
        require(SUPPLE_VK(*this, vkQueueSubmit)(queue_, 1, &submit, fence), "taking work");
    }
    require(SUPPLE_VK(*this, vkWaitForFences)(device_, 1, &fence, VK_TRUE, UINT64_MAX), "its work");
}

double Device::time(const std::function<void(VkCommandBuffer)>& record) const {
    Cleanup cleanup(*this);
    VkQueryPool clock = SUPPLE_VK_MAKE(
        cleanup, QueryPool, {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2});
    run([&](VkCommandBuffer commands) {
        SUPPLE_VK(*this, vkCmdResetQueryPool)(commands, clock, 0, 2);
        SUPPLE_VK(*this, vkCmdWriteTimestamp)(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock, 0);
        record(commands);
        SUPPLE_VK(*this, vkCmdWriteTimestamp)(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock, 1);
    });
    uint64_t ticks[2] = {};
    require(SUPPLE_VK(*this, vkGetQueryPoolResults)(device_, clock, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
            "reading its clock");
    return 1e-9 * limits().timestampPeriod * static_cast<double>(ticks[1] - ticks[0]);
}

}  // namespace supple::compute
