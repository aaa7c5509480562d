#include "runtime/checksum.h"

#include <array>
#include <cstring>

#include "runtime/format.h"

namespace supple::runtime {
namespace {

// Table n advances a byte past n more, so that eight bytes are taken at once.
constexpr auto kTables = [] {
    std::array<std::array<uint32_t, 256>, 8> tables{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
        uint32_t crc = byte;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320U);
            table[byte] = crc;
        }
    }
    return tables;
}();

}  // namespace

uint32_t file_checksum(std::span<const std::byte> file) {
    uint32_t crc = ~0U;
    size_t at = offsetof(format::Header, version);
    for (; at + 8 <= file.size(); at += 8) {
        uint64_t word = 0;
        std::memcpy(&word, &file[at], 8);
        word ^= crc;
        crc = 0;
        for (size_t byte = 0; byte < 8; ++byte) crc ^= kTables[7 - byte][(word >> (8 * byte)) & 0xFF];
    }
    for (; at < file.size(); ++at) crc = (crc >> 8) ^ kTables[0][(crc ^ static_cast<uint32_t>(file[at])) & 0xFF];
    return ~crc;
}

}  // namespace supple::runtime
