#pragma once

#include "base/archive.h"
#include "scene/rig.h"

namespace supple {

SUPPLE_FIELDS(Space, metres_per_unit, right, up, front)
SUPPLE_FIELDS(Faces, sizes, corners)
SUPPLE_FIELDS(Mesh, name, first_vertex, vertex_count, faces)
SUPPLE_FIELDS(Bone, name, parent, inverse_bind)
SUPPLE_FIELDS(Skin, starts, influences, dual_quaternion_share)
SUPPLE_FIELDS(BlendTarget, full_weight, vertices, offsets)
SUPPLE_FIELDS(BlendShape, curve, targets)
SUPPLE_FIELDS(Curve, name, rest_value)
SUPPLE_FIELDS(Rig, space, meshes, rest, bones, skin, curves, blend_shapes)

// Its base is a file, or far too large.
inline auto fields(Pose& pose) { return std::tie(pose.skinning, pose.curves); }

}  // namespace supple
