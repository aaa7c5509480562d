#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "scene/cache.h"

namespace supple {

struct CacheOptions {
    std::string object;            // a mesh or a group of them, by path or name; empty: all meshes
    double frames_per_second = 0;  // 0: the file's, where it has one
};

// Opens an Alembic or PC2 file, told apart by content. It has at least one frame and one vertex. Throws Error.
std::unique_ptr<Cache> open_cache(const std::filesystem::path& path, const CacheOptions& options = {});

// Starts an .abc, .pc2 or .obj file, told apart by extension. Throws Error.
std::unique_ptr<CacheWriter> create_cache(const std::filesystem::path& path, const CacheLayout& layout);

}  // namespace supple
