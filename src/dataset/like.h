#pragma once

#include <filesystem>

#include "dataset/cache_mapping.h"
#include "dataset/character.h"

namespace supple {

// Finds the units, axes and vertex order of a cache, so that a bake can be written like it: see map_to_cache.
// The cache must show `motion` or a part of it, or start at the rest pose. Throws Error.
CacheMapping map_like(const Character& character, const Motion& motion, const Cache& cache,
                      const std::filesystem::path& cache_file, Findings& findings, const CacheOverrides& given = {});

}  // namespace supple
