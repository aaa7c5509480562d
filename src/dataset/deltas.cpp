#include "dataset/deltas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <limits>
#include <new>

#include "runtime/format.h"
#include "runtime/surface.h"
#include "scene/anchor.h"
#include "scene/names.h"
#include "scene/skinning.h"
#include "scene/triangles.h"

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

void check_surface(const Rig& rig, uint32_t smoothing) {
    if (smoothing > format::kMaxSmoothing) {
        throw Error("too_much_smoothing", fmt::format("{} passes of smoothing are too many", smoothing), "",
                    fmt::format("Give --surface-smoothing at most {}.", format::kMaxSmoothing));
    }
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.vertex_count == 0 || std::ranges::any_of(mesh.faces.sizes, [](uint32_t size) { return size >= 3; }))
            continue;
        throw Error("no_surface", fmt::format("mesh {} has no polygons", quote(mesh.name)),
                    "Surface deltas turn with the polygons around each vertex.", "Choose another --delta-space.");
    }
}

std::shared_ptr<const supple_surface> make_surface(const Dataset& data, uint32_t smoothing) {
    const Rig& rig = data.rig();
    check_surface(rig, smoothing);
    const auto corners = triangles(rig);
    const supple_surface_mesh mesh = {sizeof mesh, &rig.rest[0].x, 0, corners[0].data(),
                                      static_cast<uint32_t>(corners.size())};
    supple_surface* surface = nullptr;
    const runtime::SurfacePlan plan = {runtime::Allocator(supple_load_options{}), data.shared_vertices(), smoothing};
    if (runtime::create_surface(plan, &mesh, &surface) != SUPPLE_OK) throw std::bad_alloc();
    return {surface, supple_surface_free};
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
    if (space.stage == SUPPLE_STAGE_AFTER_SKINNING) anchor_ = anchor_bone(data.rig());
    if (space.stage == SUPPLE_STAGE_SURFACE) surface_ = make_surface(data, space.smoothing);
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

void DeltaReader::find_base(const Pose& pose) {
    const Rig& rig = data_.rig();
    matrices_.resize(rig.rest.size());
    vertex_matrices(rig, pose, matrices_);
    base_ = rig.rest;
    if (pose.base) {
        pose.base(base_);
        return;
    }
    add_blend_shapes(rig, pose, base_);
    for (size_t vertex = 0; vertex < base_.size(); ++vertex)
        base_[vertex] = matrices_[vertex] * glm::vec4(base_[vertex], 1);
}

// Turns offsets from the base, in world space, into deltas.
void DeltaReader::to_space(const Pose& pose) {
    if (space_.stage == SUPPLE_STAGE_BEFORE_SKINNING) {
        for (size_t vertex = 0; vertex < deltas_.size(); ++vertex)
            deltas_[vertex] = unskin(glm::mat3(matrices_[vertex]), deltas_[vertex]);
    } else if (space_.stage == SUPPLE_STAGE_AFTER_SKINNING) {
        const glm::mat3 anchor(pose.skinning[anchor_]);
        for (Point& delta : deltas_) delta = unskin(anchor, delta);
    } else {
        scratch_.resize(supple_surface_scratch_floats(surface_.get()));
        const supple_surface_job job = {.size = sizeof job,
                                        .skinned = &base_[0].x,
                                        .deltas = &deltas_[0].x,
                                        .positions = &deltas_[0].x,
                                        .scratch = scratch_.data(),
                                        .scratch_floats = scratch_.size()};
        runtime::turn_by_surface(surface_.get(), &job, runtime::SurfaceWork::kMeasure);
    }
}

std::span<const Point> DeltaReader::read(size_t frame) {
    const Pose& pose = data_.poses()[frame];
    find_base(pose);
    deltas_.resize(base_.size());
    data_.read_truth(frame, deltas_);
    for (size_t vertex = 0; vertex < deltas_.size(); ++vertex) deltas_[vertex] -= base_[vertex];
    to_space(pose);
    check_size(frame);
    return deltas_;
}

}  // namespace supple
