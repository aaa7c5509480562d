#pragma once

#include "dataset/character.h"
#include "dataset/source.h"

namespace supple {

// A clip's animation with its table of curves. A table in place of the animation leaves the skeleton as the rig's file
// stores it. Throws Error.
std::shared_ptr<const Scene> read_animation(const Character& character, const ClipSource& clip, Findings& findings);

// What each column of the clip's tables is called, if it becomes an attribute.
std::vector<std::string> table_attributes(const ClipSource& clip);

}  // namespace supple
