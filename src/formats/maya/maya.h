#pragma once

#include "formats/cache_file.h"

namespace supple {

// `path` is the cache's .xml file, or any of its .mc or .mcx files.
std::unique_ptr<Cache> open_maya_cache(const std::filesystem::path& path, const CacheOptions& options);

}  // namespace supple
