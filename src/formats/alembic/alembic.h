#pragma once

#include "formats/cache_file.h"

namespace supple {

// The meshes of an Ogawa archive as one cache. Refuses a mesh whose topology changes within the chosen frames.
std::unique_ptr<Cache> open_alembic(const std::filesystem::path& path, const CacheOptions& options);

// One polygon mesh for each track, at its path, under identity transforms.
std::unique_ptr<CacheWriter> create_alembic(const std::filesystem::path& path, const CacheLayout& layout);

}  // namespace supple
