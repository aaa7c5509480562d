#pragma once

#include "dataset/dataset.h"
#include "dataset/match.h"

namespace supple {

// Fills in a clip's mapping: matches the cache's meshes to the rig's, aligns units and axes, and checks the result.
// Meshes that cannot be matched, and frames that cannot be read, are an Error. A bad fit is an error in `findings`.
void pair_clip(const Rig& rig, Clip& clip, const PairNames& names, Findings& findings);

}  // namespace supple
