#pragma once

#include "formats/cache_file.h"

// USD point caches, through OpenUSD. A build without it refuses them, and says how to get one with it.
namespace supple {

std::unique_ptr<Cache> open_usd(const std::filesystem::path& path, const CacheOptions& options);

}  // namespace supple
