#include "dataset/deltas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <limits>

#include "scene/skinning.h"

namespace supple {
namespace {

// Of the volume that the matrix would have with its axes square and equally long.
constexpr float kFlatVolume = 0.05F;
constexpr double kMostDamping = 0.05;
constexpr float kExplodedSizes = 20;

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

DeltaReader::DeltaReader(const Dataset& data, const DeltaSpace& space) : data_(data), space_(space) {
    for (const Point& point : data.rig().rest) limit_ = std::max(limit_, glm::distance(point, data.rig().rest[0]));
    limit_ = limit_ > 0 ? limit_ * kExplodedSizes : std::numeric_limits<float>::max();
}

// One such frame would take over every shape of its patch.
void DeltaReader::check_size(size_t frame) const {
    const auto exploded = std::ranges::find_if_not(
        deltas_, [&](const Point& delta) { return glm::dot(delta, delta) <= limit_ * limit_; });
    if (exploded == deltas_.end()) return;
    throw Error("frame_exploded", data_.describe_frame(frame) + " has exploded",
                fmt::format("Vertex {} is over {} times the character's size from its skinned place.",
                            exploded - deltas_.begin(), kExplodedSizes),
                "Simulate that frame again, or choose a range without it with --frames.");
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
    check_size(frame);
    return deltas_;
}

}  // namespace supple
