#pragma once

#include "scene/rig.h"

namespace supple::cloth {

// A pose on the way from the bind pose, at 0, to this one, at 1. The character stands where the pose has it throughout.
Pose lead_in(const Rig& rig, const Pose& pose, double share);

}  // namespace supple::cloth
