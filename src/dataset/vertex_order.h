#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dataset/match.h"
#include "dataset/samples.h"

namespace supple {

// The share of the rig's edges that are many times as long in the cache, frame after frame.
double torn_share(const Rig& rig, std::span<const VertexRun> runs, const Snapshots& snapshots);

// Finds each tracked vertex's point in the cache from where both go. It needs no faces in the cache, no rest frame,
// and no known units, axes or root motion. Either side may split vertices. Gives nothing unless the answer is clear.
std::optional<std::vector<VertexRun>> find_vertex_order(const Pair& pair, const Tracked& tracked,
                                                        const Snapshots& snapshots);

}  // namespace supple
