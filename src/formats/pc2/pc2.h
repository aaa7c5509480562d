#pragma once

#include "formats/cache_file.h"

// PC2: a header, then every frame's points. It has no names, faces or frame rate.
namespace supple {

std::unique_ptr<Cache> open_pc2(const std::filesystem::path& path, const CacheOptions& options);

// All tracks become one list of points.
std::unique_ptr<CacheWriter> create_pc2(const std::filesystem::path& path, const CacheLayout& layout);

}  // namespace supple
