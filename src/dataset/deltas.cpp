#include "dataset/deltas.h"

#include <cmath>
#include <glm/matrix.hpp>

#include "scene/skinning.h"

namespace supple {
namespace {

// Of the volume that the matrix would have with its axes square and equally long.
constexpr float kFlatVolume = 0.05F;
constexpr double kMostDamping = 0.05;

Point unskin_damped(const glm::dmat3& matrix, const glm::dvec3& miss, double damping) {
    const glm::dmat3 transposed = glm::transpose(matrix);
    return glm::inverse(transposed * matrix + glm::dmat3(damping)) * (transposed * miss);
}

}  // namespace

Point unskin(const glm::mat3& matrix, const Point& miss) {
    const Point a = glm::cross(matrix[1], matrix[2]);
    const Point b = glm::cross(matrix[2], matrix[0]);
    const Point c = glm::cross(matrix[0], matrix[1]);
    const float volume = glm::dot(matrix[0], a);
    const float scale_squared =
        (glm::dot(matrix[0], matrix[0]) + glm::dot(matrix[1], matrix[1]) + glm::dot(matrix[2], matrix[2])) / 3;
    if (scale_squared < 1e-8F) return Point(0);  // a limb hidden by scaling it to nothing
    const float flat = kFlatVolume * scale_squared * std::sqrt(scale_squared);
    if (std::abs(volume) >= flat) return Point(glm::dot(a, miss), glm::dot(b, miss), glm::dot(c, miss)) * (1 / volume);
    // Damping starts from zero, so that deltas stay continuous in the pose.
    const double damping = kMostDamping * (1 - std::abs(volume) / flat);
    return unskin_damped(matrix, miss, damping * damping * scale_squared);
}

std::span<const Point> DeltaReader::read(size_t frame) {
    const Rig& rig = data_.rig();
    const Pose& pose = data_.poses()[frame];
    matrices_.resize(rig.rest.size());
    deltas_.resize(rig.rest.size());
    unskinned_ = rig.rest;
    add_blend_shapes(rig, pose, unskinned_);
    vertex_matrices(rig, pose, matrices_);
    data_.read_truth(frame, deltas_);
    for (size_t vertex = 0; vertex < deltas_.size(); ++vertex) {
        const glm::mat3 turn(matrices_[vertex]);
        deltas_[vertex] = unskin(turn, deltas_[vertex] - matrices_[vertex][3] - turn * unskinned_[vertex]);
    }
    return deltas_;
}

}  // namespace supple
