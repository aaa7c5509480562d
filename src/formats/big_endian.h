#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "base/file.h"

namespace supple {

template <class Number>
Number from_big_endian(const char* bytes) {
    std::array<char, sizeof(Number)> reversed{};
    std::reverse_copy(bytes, bytes + sizeof(Number), reversed.begin());
    return std::bit_cast<Number>(reversed);
}

// Fills an array of `Number`, or of structs of them. Throws Error.
template <class Number>
void read_big_endian(const InputFile& file, uint64_t offset, std::span<std::byte> bytes) {
    file.read_at(offset, bytes.data(), bytes.size());
    for (size_t at = 0; at < bytes.size(); at += sizeof(Number)) {
        const auto number = from_big_endian<Number>(reinterpret_cast<const char*>(&bytes[at]));
        std::memcpy(&bytes[at], &number, sizeof number);
    }
}

}  // namespace supple
