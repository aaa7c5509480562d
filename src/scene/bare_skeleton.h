#pragma once

#include "scene/matching.h"

namespace supple {

// Sets the changes of a matching whose animated scene has no units, axes or joint orientations, so that its skeleton
// at rest is the character's at the bind pose. Throws Error if no such change exists.
void fit_bare_skeleton(const Scene& character, const Scene& animated, Matching& matching);

}  // namespace supple
