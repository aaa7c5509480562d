#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "base/error.h"
#include "scene/cache.h"

namespace supple {

struct CacheOptions {
    std::string object;            // a mesh or a group of them, by path or name; empty: all meshes
    double frames_per_second = 0;  // 0: the file's, where it has one
    FrameRange frames;             // the cache holds only these, counted again from 0
};

// Opens an Alembic, USD, PC2, MDD or Maya cache or an OBJ sequence, told apart by content. It has at least one frame
// and one vertex. Throws Error.
std::unique_ptr<Cache> open_cache(const std::filesystem::path& path, const CacheOptions& options = {});

// What to tell the owner of an archive in Alembic's older format.
Error hdf5_refusal(const std::filesystem::path& path);

enum class CacheFormat : uint8_t { kAlembic, kPc2, kObj };

// By extension: .abc, .pc2 or .obj. Throws Error.
CacheFormat output_format(const std::filesystem::path& path);

// Starts a file in the format of its extension. Throws Error.
std::unique_ptr<CacheWriter> create_cache(const std::filesystem::path& path, const CacheLayout& layout);

}  // namespace supple
