#pragma once

#include <array>

#include "measure/player.h"

// What a budget meeting asks, beyond timing.h. Times are medians for one character, in microseconds. All throw Error.
namespace supple {

struct StageTimes {
    double drive = 0, decode = 0;  // the halves of supple_evaluate
    double still = 0;              // supple_evaluate_changes, where the pose stays
    double shade = 0, bounds = 0;
    double fused = 0;  // supple_deform with normals and tangents; 0 unless the skinning is linear
    std::array<double, SUPPLE_LOWEST_LEVEL + 1> levels{};
};

struct LevelLoss {
    double tolerance_mm = 0;
    double mean_mm = 0;  // from the whole model's deltas
};

// Into buffers that are used again and again.
struct CrowdTimes {
    double singly = 0, batched = 0;
    double on_threads = 0;  // the wall time of the batch in ranges
    size_t threads = 0;
};

struct MemoryUse {
    size_t model = 0, instance = 0, geometry = 0, scratch = 0;
    size_t gpu_model = 0, gpu_instance = 0, gpu_work = 0;  // the last two for each character, without its vertices
};

StageTimes time_stages(const Player& player, const std::vector<Pose>& poses);
std::vector<LevelLoss> measure_levels(const Player& player, const std::vector<Pose>& poses);
CrowdTimes time_crowd(const Player& player, const std::vector<Pose>& poses, size_t instances);
// supple_evaluate, after half a gigabyte has gone through the caches.
double time_cold(const Player& player, const std::vector<Pose>& poses);
MemoryUse measure_memory(const Player& player);

}  // namespace supple
