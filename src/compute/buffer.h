#pragma once

#include <cstddef>
#include <span>

#include "compute/device.h"

namespace supple::compute {

// For shaders, vertices, indices and copies alike. The device must outlive it. Throws Error.
class Buffer {
public:
    enum class Home : uint8_t { kDevice, kHost };

    Buffer(const Device& device, size_t bytes, Home home = Home::kDevice);

    VkBuffer get() const { return buffer_; }
    size_t size() const { return size_; }
    VkDescriptorBufferInfo whole() const { return {buffer_, 0, size_}; }
    // Null unless it is on the host.
    std::byte* mapped() const { return mapped_; }

    // These two wait for the GPU.
    void write(size_t offset, std::span<const std::byte> bytes) const;
    void read(size_t offset, std::span<std::byte> bytes) const;

    void record_copy(VkCommandBuffer commands, const Buffer& to, const VkBufferCopy& region) const;

private:
    Cleanup cleanup_;
    size_t size_;
    VkBuffer buffer_ = VK_NULL_HANDLE;
    std::byte* mapped_ = nullptr;
};

}  // namespace supple::compute
