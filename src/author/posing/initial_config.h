#pragma once

#include "author/posing/config.h"
#include "author/posing/posable.h"

namespace supple {

// The ranges that `seen` poses cover, widened by the share `margin` at each end. With none, the rig's joint limits, or
// else a moderate turn of each joint and the whole of each curve. Joints that move the whole character are left out.
PoseConfig initial_config(const Posable& posable, std::span<const Values> seen, float margin);

}  // namespace supple
