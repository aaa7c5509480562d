#pragma once

#include <cstdint>

#include "scene/rig.h"

namespace supple {

// The bone that turns when the character turns: under the root that carries most of the skin, the deepest bone that
// still carries all of that. Above it are only roots that may stay on the ground while the character moves.
uint32_t anchor_bone(const Rig& rig);

}  // namespace supple
