#pragma once

#include <optional>
#include <vector>

#include "dataset/trails.h"

namespace supple {

// A cache's trail for each of the rig's, no two the same; nothing unless the answer is clear. Both are in the same
// units and axes, and the cache has at least as many. `neighbours` lists those that an edge joins to each of the rig's.
std::optional<std::vector<uint32_t>> match_trails(const Trails& rig, const Trails& cache,
                                                  const std::vector<std::vector<uint32_t>>& neighbours,
                                                  const std::vector<float>& frame_weights);

}  // namespace supple
