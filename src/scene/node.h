#pragma once

#include <cstdint>
#include <string>

#include "scene/math.h"

namespace supple {

// The axes in the order in which they turn a point.
enum class RotationOrder : uint8_t { kXyz, kXzy, kYzx, kYxz, kZxy, kZyx };

// How the parent's scale reaches a node. It always moves the node's origin.
enum class ScaleInheritance : uint8_t {
    kAlongParentAxes,  // the plain product of matrices, which can shear
    kAlongOwnAxes,
    kCompensated,  // not at all: Maya's segment scale compensate
};

// The part of a node's transform that takes animate.
struct Placement {
    glm::dvec3 translation{0};
    glm::dvec3 rotation_degrees{0};
    glm::dvec3 scale{1};
};

struct Node {
    std::string name;  // may repeat in a scene
    int parent = -1;   // an earlier node
    bool is_joint = false;
    Placement placement;  // as stored, without any take
    RotationOrder rotation_order = RotationOrder::kXyz;
    ScaleInheritance scale_inheritance = ScaleInheritance::kAlongParentAxes;
    glm::dvec3 pre_rotation_degrees{0}, post_rotation_degrees{0};  // always in XYZ order
    glm::dvec3 rotation_offset{0}, rotation_pivot{0};
    glm::dvec3 scale_offset{0}, scale_pivot{0};
};

}  // namespace supple
