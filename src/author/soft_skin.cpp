#include "author/soft_skin.h"

#include "scene/skinning.h"

namespace supple {

SoftSkin::SoftSkin(Rig rig, std::vector<Muscle> muscles, float smoothing)
    : rig_(std::move(rig)),
      muscles_(std::move(muscles)),
      neighbours_(find_neighbours(rig_.rest, rig_.meshes[0].faces)),
      smoothing_steps_(steps_to_spread(neighbours_, smoothing)),
      detail_(rig_.rest) {
    rig_.skin.dual_quaternion_share.assign(rig_.rest.size(), 1);
    smooth(neighbours_, smoothing_steps_, detail_);
    for (size_t vertex = 0; vertex < detail_.size(); ++vertex) detail_[vertex] = rig_.rest[vertex] - detail_[vertex];
}

std::vector<Point> SoftSkin::deform(const Pose& pose) const {
    std::vector<SkinningMatrix> matrices(rig_.rest.size());
    vertex_matrices(rig_, pose, matrices);
    std::vector<Point> points = rig_.rest;
    add_blend_shapes(rig_, pose, points);
    for (size_t vertex = 0; vertex < points.size(); ++vertex)
        points[vertex] = matrices[vertex] * glm::vec4(points[vertex], 1);
    smooth(neighbours_, smoothing_steps_, points);

    std::vector<Point> detail = detail_;
    for (const Muscle& muscle : muscles_) {
        const auto turned_by = [&](size_t bone) {
            return glm::normalize(glm::mat3(pose.skinning[bone]) * muscle.direction);
        };
        const float effort = 1 - glm::dot(turned_by(muscle.bone), turned_by(rig_.bones[muscle.bone].parent));
        for (size_t i = 0; i < muscle.bulge.vertices.size(); ++i)
            detail[muscle.bulge.vertices[i]] += effort * muscle.bulge.offsets[i];
    }
    for (size_t vertex = 0; vertex < points.size(); ++vertex)
        points[vertex] += glm::mat3(matrices[vertex]) * detail[vertex];
    return points;
}

}  // namespace supple
