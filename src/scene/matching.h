#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace supple {

// How the animation of one scene drives the rig of another.
struct Matching {
    std::vector<int> nodes;   // for each of the character's nodes the animated one, or -1
    std::vector<int> curves;  // for each of the rig's curves the animated one, or -1
    // A matched node's world matrix in the character's file is world_change * animated matrix * its local change.
    Matrix world_change{1};
    std::vector<Matrix> local_changes;  // for each of the character's nodes
    std::vector<std::string> missing_bones, missing_curves;
};

// By name, and among namesakes by their parents or meshes. Throws Error if that is ambiguous or finds nothing.
Matching match_by_name(const Scene& character, const Scene& animated);

}  // namespace supple
