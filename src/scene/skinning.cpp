#include "scene/skinning.h"

#include <array>
#include <bit>

#include "scene/dual_quaternion.h"

namespace supple {
namespace {

// Left as a loop over plain floats, it is vectorised; unrolled first, it is not, and takes twice as long.
inline SkinningMatrix blend_linearly(const SkinningMatrix* bones, std::span<const Influence> influences) {
    std::array<float, 12> sum{};
    for (const Influence& influence : influences) {
        const auto* bone = reinterpret_cast<const float*>(bones + influence.bone);
        const float weight = influence.weight;

#pragma GCC unroll 1
        for (size_t i = 0; i < sum.size(); ++i) sum[i] += weight * bone[i];
    }
    return std::bit_cast<SkinningMatrix>(sum);
}

template <class Use>
void for_each_vertex_matrix(const Rig& rig, const Pose& pose, Use use) {
    const Skin& skin = rig.skin;
    const bool all_linear = skin.dual_quaternion_share.empty();
    const auto dual_quaternions = all_linear ? std::vector<DualQuaternionBone>() : to_dual_quaternions(rig, pose);
    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
        const std::span influences(skin.influences.data() + skin.starts[vertex],
                                   skin.influences.data() + skin.starts[vertex + 1]);
        const float share = all_linear || influences.size() == 1 ? 0 : skin.dual_quaternion_share[vertex];
        if (share == 0) {
            use(vertex, blend_linearly(pose.skinning.data(), influences));
        } else if (share == 1) {
            use(vertex, blend_dual_quaternions(dual_quaternions, influences));
        } else {
            use(vertex, blend_linearly(pose.skinning.data(), influences) * (1 - share) +
                            blend_dual_quaternions(dual_quaternions, influences) * share);
        }
    }
}

void add_target(const BlendTarget& target, float weight, std::span<Point> points) {
    if (weight == 0) return;
    for (size_t i = 0; i < target.vertices.size(); ++i) points[target.vertices[i]] += weight * target.offsets[i];
}

// The base mesh is a stop at zero among the targets. Past either end, the last two stops extrapolate.
void add_blend_shape(const BlendShape& shape, float value, std::span<Point> points) {
    const auto& targets = shape.targets;
    if (targets.empty() || value == 0) return;
    size_t base = 0;
    while (base < targets.size() && targets[base].full_weight < 0) ++base;
    const auto target_at = [&](size_t stop) {
        return stop == base ? nullptr : &targets[stop < base ? stop : stop - 1];
    };
    const auto weight_at = [&](size_t stop) { return stop == base ? 0 : target_at(stop)->full_weight; };

    size_t upper = 1;
    while (upper < targets.size() && weight_at(upper) < value) ++upper;
    const float width = weight_at(upper) - weight_at(upper - 1);
    const float share = width > 0 ? (value - weight_at(upper - 1)) / width : 1;
    if (const BlendTarget* target = target_at(upper - 1)) add_target(*target, 1 - share, points);
    if (const BlendTarget* target = target_at(upper)) add_target(*target, share, points);
}

}  // namespace

Pose rest_pose(const Rig& rig) {
    Pose pose;
    pose.skinning.assign(rig.bones.size(), SkinningMatrix(1));
    for (const Curve& curve : rig.curves) pose.curves.push_back(curve.rest_value);
    return pose;
}

void add_blend_shapes(const Rig& rig, const Pose& pose, std::span<Point> points) {
    for (const BlendShape& shape : rig.blend_shapes) add_blend_shape(shape, pose.curves[shape.curve], points);
}

void vertex_matrices(const Rig& rig, const Pose& pose, std::span<SkinningMatrix> out) {
    for_each_vertex_matrix(rig, pose, [&](size_t vertex, const SkinningMatrix& matrix) { out[vertex] = matrix; });
}

void deform(const Rig& rig, const Pose& pose, std::span<const Point> deltas, std::span<Point> out) {
    if (pose.base) {
        const std::vector<Point> offsets(deltas.begin(), deltas.end());
        pose.base(out);
        if (offsets.empty()) return;
        for_each_vertex_matrix(rig, pose, [&](size_t vertex, const SkinningMatrix& matrix) {
            out[vertex] += matrix * glm::vec4(offsets[vertex], 0);
        });
        return;
    }
    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex)
        out[vertex] = deltas.empty() ? rig.rest[vertex] : rig.rest[vertex] + deltas[vertex];
    add_blend_shapes(rig, pose, out);
    for_each_vertex_matrix(rig, pose, [&](size_t vertex, const SkinningMatrix& matrix) {
        out[vertex] = matrix * glm::vec4(out[vertex], 1);
    });
}

}  // namespace supple
