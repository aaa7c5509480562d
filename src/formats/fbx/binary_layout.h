#pragma once

#include <cstdint>
#include <string_view>

namespace supple::fbx {

// After it come one byte for the byte order and four for the version.
constexpr std::string_view kBinaryMagic("Kaydara FBX Binary  \0\x1a", 22);
constexpr std::string_view kFooterMagic = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";
// Between an object's name and its class.
constexpr std::string_view kClassSeparator("\0\1", 2);
// From this version on, a record's header has 64-bit fields.
constexpr int kFirstWideVersion = 7500;
constexpr uint64_t kMostFileBytes = 4'000'000'000;

}  // namespace supple::fbx
