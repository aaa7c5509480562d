#pragma once

#include "formats/cache_file.h"
#include "formats/shards/record.h"

namespace supple {

// The shards that stand for a cache that does not exist, in order; none if it exists or has no shards. They are those
// of the latest simulation. Throws Error if frames are missing.
std::vector<ShardFile> shards_for(const std::filesystem::path& cache);

// Reads them as one cache. Throws Error.
std::unique_ptr<Cache> join_shards(const std::filesystem::path& cache, std::vector<ShardFile> shards,
                                   const CacheOptions& options);

// Of a cache, or of its shards as one. Throws Error.
std::optional<SimulationRecord> simulation_of(const std::filesystem::path& cache);

}  // namespace supple
