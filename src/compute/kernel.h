#pragma once

#include <array>

#include "compute/buffer.h"

namespace supple::compute {

// A compute shader that works on one storage buffer, with up to 128 bytes of push constants. Safe from several threads.
class Kernel {
public:
    Kernel(const Device& device, std::span<const uint32_t> code);

    // Waits for it.
    void run(const Buffer& buffer, std::span<const std::byte> constants, const std::array<uint32_t, 3>& groups) const;

private:
    Cleanup cleanup_;
    VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace supple::compute
