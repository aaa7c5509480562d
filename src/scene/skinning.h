#pragma once

#include <span>

#include "scene/rig.h"

// Every span has one entry for each of the rig's vertices.
namespace supple {

// Identity matrices, and curves at rest.
Pose rest_pose(const Rig& rig);

void add_blend_shapes(const Rig& rig, const Pose& pose, std::span<Point> points);

// Each vertex's blended transform: linear, by dual quaternions, or a mix of the two.
void vertex_matrices(const Rig& rig, const Pose& pose, std::span<SkinningMatrix> out);

// Skins rest + blend shapes + deltas, or adds the skinned deltas to the pose's base.
// `deltas` may be empty, or the same memory as `out`.
void deform(const Rig& rig, const Pose& pose, std::span<const Point> deltas, std::span<Point> out);

}  // namespace supple
