#include "compute/buffer.h"

#include <algorithm>

#include "base/error.h"

namespace supple::compute {

Buffer::Buffer(const Device& device, size_t bytes, Home home) : cleanup_(device), size_(std::max<size_t>(bytes, 16)) {
    if (bytes > device.limits().maxStorageBufferRange) {
        throw Error("gpu_too_small", device.name() + " cannot hold this in one buffer",
                    "It takes " + std::to_string(bytes / 1'000'000) + " MB, and the limit is " +
                        std::to_string(device.limits().maxStorageBufferRange / 1'000'000) + " MB.",
                    "Use fewer characters or vertices, or the CPU.");
    }
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                     VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    buffer_ = SUPPLE_VK_MAKE(cleanup_, Buffer, {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size_, usage});
    VkMemoryRequirements requirements{};
    SUPPLE_VK(device, vkGetBufferMemoryRequirements)(device.get(), buffer_, &requirements);
    constexpr VkMemoryPropertyFlags kMappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkDeviceMemory memory =
        cleanup_.keep(home == Home::kHost ? device.allocate(requirements, kMappable, VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
                                          : device.allocate(requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
                      SUPPLE_VK(device, vkFreeMemory));
    require(SUPPLE_VK(device, vkBindBufferMemory)(device.get(), buffer_, memory, 0), "making a buffer");
    if (home == Home::kDevice) return;
    void* mapped = nullptr;
    require(SUPPLE_VK(device, vkMapMemory)(device.get(), memory, 0, VK_WHOLE_SIZE, 0, &mapped), "mapping a buffer");
    mapped_ = static_cast<std::byte*>(mapped);
}

void Buffer::record_copy(VkCommandBuffer commands, const Buffer& to, const VkBufferCopy& region) const {
    if (region.size > 0) SUPPLE_VK(cleanup_.device(), vkCmdCopyBuffer)(commands, buffer_, to.buffer_, 1, &region);
}

void Buffer::write(size_t offset, std::span<const std::byte> bytes) const {
    const Buffer staged(cleanup_.device(), bytes.size(), Home::kHost);
    std::ranges::copy(bytes, staged.mapped());
    cleanup_.device().run([&](VkCommandBuffer commands) {
        staged.record_copy(commands, *this, {0, offset, bytes.size()});
    });
}

void Buffer::read(size_t offset, std::span<std::byte> bytes) const {
    const Buffer staged(cleanup_.device(), bytes.size(), Home::kHost);
    cleanup_.device().run([&](VkCommandBuffer commands) { record_copy(commands, staged, {offset, 0, bytes.size()}); });
    std::copy_n(staged.mapped(), bytes.size(), bytes.begin());
}

}  // namespace supple::compute
