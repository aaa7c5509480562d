#pragma once

#include <vector>

#include "learn/driver/regions.h"

namespace supple::learn {

// Each connected piece of the meshes that has deltas, as a region whose shares are 0 or 1. The small pieces of a mesh,
// such as buttons, go together.
std::vector<Region> split_into_pieces(const Rig& rig, const Examples& examples);

}  // namespace supple::learn
