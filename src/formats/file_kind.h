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
    kBvh,
    kUsd,
    kMdd,
    kObj,
    kMayaCache,
    kMayaCacheDescription,
    kMayaScene,
    kUtf16,
    kCompressed,
    kGitLfsPointer
};

// Judges by the first bytes, whatever the name. Only where those say nothing does the extension of a format without
// a signature count, so that its reader can say what is wrong. Throws Error if the file cannot be read.
FileKind identify_file(const std::filesystem::path& path);

// Whether read_scene() takes it, and whether open_cache() does.
bool is_scene(FileKind kind);
bool is_cache(FileKind kind);

// Completes "It is ...".
std::string_view describe(FileKind kind);

}  // namespace supple
