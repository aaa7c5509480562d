#include "author/solvers/dual_skin.h"

#include <algorithm>

#include "scene/skinning.h"

namespace supple {

DualSkin::DualSkin(const Rig& rig)
    : rig_(rig), mesh_(weld(rig)), welded_(dual_quaternion_rig(rig, mesh_.points, mesh_.weights)) {}

PosedSkin DualSkin::posed(const Pose& pose) const {
    PosedSkin skin = {std::vector<SkinningMatrix>(mesh_.points.size()), mesh_.points};
    vertex_matrices(welded_, pose, skin.matrices);
    for (size_t point = 0; point < skin.points.size(); ++point)
        skin.points[point] = skin.matrices[point] * glm::vec4(skin.points[point], 1);
    return skin;
}

void DualSkin::unweld(const Pose& pose, const PosedSkin& solved, std::span<Point> out) const {
    std::ranges::copy(rig_.rest, out.begin());
    add_blend_shapes(rig_, pose, out);
    for (size_t vertex = 0; vertex < out.size(); ++vertex) {
        const uint32_t point = mesh_.points_of[vertex];
        out[vertex] = solved.points[point] + glm::mat3(solved.matrices[point]) * (out[vertex] - mesh_.points[point]);
    }
}

}  // namespace supple
