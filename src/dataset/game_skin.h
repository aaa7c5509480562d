#pragma once

#include "dataset/source.h"
#include "scene/rig.h"

namespace supple {

// The skin as a game stores it: the strongest influences only, summing to one, in steps of 1 / (2^bits - 1).
Skin game_skin(const Skin& skin, const RigOptions& options);

}  // namespace supple
