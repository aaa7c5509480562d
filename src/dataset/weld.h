#pragma once

#include "dataset/dataset.h"

namespace supple {

// Gives one point of the cache to vertices that the rig cannot tell apart and that no frame of the clip parts. Warns if
// a frame parts points that the clip's mapping already takes for one. `radius` is the character's.
void weld_split_vertices(const Pair& pair, double radius, Clip& clip, Findings& findings);

}  // namespace supple
