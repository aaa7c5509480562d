#pragma once

#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "scene/rig.h"

namespace supple {

// A skinning matrix as a stretch about the bone's origin at rest, followed by a rigid motion.
struct DualQuaternionBone {
    glm::vec4 real, dual;  // x, y, z, w
    SkinningMatrix stretch;
};

std::vector<DualQuaternionBone> to_dual_quaternions(const Rig& rig, const Pose& pose);

// Stretches blend linearly and motions as dual quaternions (Kavan, Collins, Zara and O'Sullivan, 2008).
SkinningMatrix blend_dual_quaternions(std::span<const DualQuaternionBone> bones, std::span<const Influence> influences);

}  // namespace supple
