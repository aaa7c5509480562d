#pragma once

#include <optional>

#include "dataset/trails.h"

namespace supple {

// The cache's trails with each frame turned, and if need be mirrored, onto the rig's, in any vertex order. Their size
// stays as it is. Gives nothing if the character looks alike from several sides.
std::optional<Trails> turned_onto(const Trails& rig, Trails cache);

}  // namespace supple
