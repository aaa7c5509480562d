#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace supple {

enum class FileKind : uint8_t {
    kUnknown,
    kEmpty,
    kAlembic,
    kAlembicHdf5,
    kPc2,
    kFbx,
    kGltf,
    kUsd,
    kMayaCache,
    kCompressed,
    kGitLfsPointer
};

// Judges by the first bytes, whatever the name. Throws Error if the file cannot be read.
FileKind identify_file(const std::filesystem::path& path);

// Completes "It is ...".
std::string_view describe(FileKind kind);

}  // namespace supple
