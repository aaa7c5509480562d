#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/archive.h"
#include "scene/frame_range.h"

// What `supple simulate` keeps beside a cache. In a cache's name, a run of # stands for the number of a shard.
namespace supple {

// In CACHE.simulated.
struct SimulationRecord {
    uint64_t fingerprint = 0;  // of the inputs and settings
    uint64_t animation_frames = 0;
    FrameRange frames, whole;  // of the animation: in this file, and in all shards
    bool operator==(const SimulationRecord&) const = default;
};

// For a cache that is complete. Throws Error.
void write_simulation_record(const std::filesystem::path& cache, const SimulationRecord& record);
// Nothing if the cache has none, or has been replaced since.
std::optional<SimulationRecord> read_simulation_record(const std::filesystem::path& cache);

bool is_shard_pattern(const std::filesystem::path& cache);
// For shard 7, rom.0007.abc from rom.abc or rom.#.abc, and rom_07.abc from rom_##.abc.
std::filesystem::path shard_file(const std::filesystem::path& cache, size_t number);
// The table of its wind and colliders: rom.simulated.csv for rom.abc and for rom.#.abc.
std::filesystem::path recorded_curves_file(const std::filesystem::path& cache);

struct ShardFile {
    std::filesystem::path path;
    SimulationRecord record;
};

// The finished shards of a cache, the newest first. Throws Error.
std::vector<ShardFile> find_shards(const std::filesystem::path& cache);

}  // namespace supple
