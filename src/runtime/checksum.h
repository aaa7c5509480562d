#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace supple::runtime {

// The CRC-32 of zlib and PNG, over the part of a model file that its header's checksum covers.
uint32_t file_checksum(std::span<const std::byte> file);

}  // namespace supple::runtime
