#include "author/posing/posable.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "scene/skinning.h"

namespace supple {
namespace {

// Nearer than this, in degrees or in proportion, the stored pose is the bind pose, and is kept as it is written.
constexpr double kSameDegrees = 1e-3, kSameShare = 1e-5;

std::vector<Joint> find_joints(const Scene& scene) {
    const Rig& rig = scene.rig;
    std::vector<size_t> carried(rig.bones.size());
    for (const Influence& influence : rig.skin.influences) carried[influence.bone] += influence.weight != 0 ? 1 : 0;
    size_t total = 0;
    for (size_t bone = rig.bones.size(); bone-- > 0;)
        (rig.bones[bone].parent >= 0 ? carried[rig.bones[bone].parent] : total) += carried[bone];
    std::vector<Joint> joints;
    for (uint32_t bone = 0; bone < rig.bones.size(); ++bone) {
        const uint32_t node = scene.bone_nodes[bone];
        const bool is_new = joints.empty() || joints.back().node != node;
        if (is_new && scene.nodes[node].is_joint)
            joints.push_back({node, bone, carried[bone] > 0, carried[bone] == total});
    }
    return joints;
}

// The inverse of place().
Placement placement_for(const Node& node, const Matrix& world, const WorldTransform& parent) {
    const WorldTransform unturned = place(node, {}, parent);
    glm::dmat3 axes = glm::inverse(unturned.unscaled) * glm::dmat3(world);
    Placement placement;
    for (int axis = 0; axis < 3; ++axis) {
        const bool is_flipped = axis == 0 && glm::determinant(axes) < 0;
        const double length = glm::length(axes[axis]) * (is_flipped ? -1 : 1);
        placement.scale[axis] = length / unturned.inherited_scale[axis];
        axes[axis] /= length;
    }
    const glm::dmat3 post = rotation_matrix(node.post_rotation_degrees);
    placement.rotation_degrees =
        nearest_angles(rotation_degrees(glm::transpose(post) * axes * post, node.rotation_order),
                       node.placement.rotation_degrees, node.rotation_order);
    placement.translation = glm::inverse(parent.matrix) * (world[3] - place(node, placement, parent).matrix[3]);
    return placement;
}

glm::dvec3 triple(const Values& values, size_t first) { return {values[first], values[first + 1], values[first + 2]}; }

}  // namespace

glm::dvec3 nearest_angles(const glm::dvec3& degrees, const glm::dvec3& wanted, RotationOrder order) {
    constexpr int kMiddleAxes[] = {1, 2, 2, 0, 0, 1};
    const int middle = kMiddleAxes[static_cast<size_t>(order)];
    glm::dvec3 other = degrees + 180.0;
    other[middle] = 180 - degrees[middle];
    const auto wrapped = [&](const glm::dvec3& angles) {
        return angles - 360.0 * glm::round((angles - wanted) / 360.0);
    };
    return glm::distance(wrapped(other), wanted) < glm::distance(wrapped(degrees), wanted) ? wrapped(other)
                                                                                           : wrapped(degrees);
}

Posable::Posable(std::shared_ptr<const Scene> scene) : scene_(std::move(scene)), joints_(find_joints(*scene_)) {
    const Rig& rig = scene_->rig;
    bind_ = placements(rest_pose(rig));
    for (const Joint& joint : joints_) {
        const Placement& stored = scene_->nodes[joint.node].placement;
        Placement& bind = bind_[joint.node];
        if (glm::distance(bind.rotation_degrees, stored.rotation_degrees) < kSameDegrees)
            bind.rotation_degrees = stored.rotation_degrees;
        if (glm::distance(bind.scale, stored.scale) < kSameShare * glm::length(stored.scale)) bind.scale = stored.scale;
    }
    const std::vector<WorldTransform> worlds = world_transforms(scene_->nodes, bind_);
    for (const Joint& joint : joints_) {
        const int parent = scene_->nodes[joint.node].parent;
        const double scale = parent < 0 ? 1 : std::cbrt(std::abs(glm::determinant(worlds[parent].matrix)));
        units_per_cm_.push_back(0.01 / rig.space.metres_per_unit / scale);
        for (const std::string_view attribute : kJointAttributes)
            add_control(fmt::format("{}.{}", rig.bones[joint.bone].name, attribute), attribute[0] == 's' ? 1 : 0);
    }
    for (const Curve& curve : rig.curves) add_control(curve.name, curve.rest_value);
}

size_t Posable::add_control(const std::string& name, float rest_value) {
    names_.push_back(name);
    neutral_.push_back(rest_value);
    return names_.size() - 1;
}

Matrix Posable::bind_matrix(const Joint& joint) const {
    return glm::inverse(scene_->rig.bones[joint.bone].inverse_bind);
}

std::vector<Placement> Posable::placements(const Pose& pose) const {
    std::vector<Placement> placed = stored_placements(scene_->nodes);
    std::vector<WorldTransform> worlds;
    auto joint = joints_.begin();
    for (const Node& node : scene_->nodes) {
        const WorldTransform parent = node.parent < 0 ? WorldTransform() : worlds[node.parent];
        if (joint != joints_.end() && joint->node == worlds.size()) {
            const Matrix world = Matrix(glm::mat4(pose.skinning[joint->bone])) * bind_matrix(*joint);
            if (is_invertible(world) && is_invertible(parent.matrix))
                placed[joint->node] = placement_for(node, world, parent);
            ++joint;
        }
        worlds.push_back(place(node, placed[worlds.size()], parent));
    }
    return placed;
}

std::vector<Placement> Posable::placements(const Values& values) const {
    std::vector<Placement> placed = bind_;
    for (size_t joint = 0; joint < joints_.size(); ++joint) {
        const size_t first = joint * kJointAttributes.size();
        const RotationOrder order = scene_->nodes[joints_[joint].node].rotation_order;
        Placement& placement = placed[joints_[joint].node];
        const glm::dvec3 turn = triple(values, first), rest = placement.rotation_degrees;
        if (turn != glm::dvec3(0)) {
            const glm::dmat3 turned = rotation_matrix(rest, order) * rotation_matrix(turn, order);
            placement.rotation_degrees = nearest_angles(rotation_degrees(turned, order), rest + turn, order);
        }
        placement.translation += triple(values, first + 3) * units_per_cm_[joint];
        placement.scale *= triple(values, first + 6);
    }
    return placed;
}

Pose Posable::pose(const Values& values) const {
    const std::vector<WorldTransform> worlds = world_transforms(scene_->nodes, placements(values));
    Pose pose;
    for (const Bone& bone : scene_->rig.bones)
        pose.skinning.emplace_back(
            glm::mat4(worlds[scene_->bone_nodes[pose.skinning.size()]].matrix * bone.inverse_bind));
    pose.curves.assign(values.data() + first_curve(), values.data() + first_control());
    return pose;
}

Values Posable::values(const Pose& pose) const {
    const std::vector<Placement> placed = placements(pose);
    Values values = neutral_;
    for (size_t joint = 0; joint < joints_.size(); ++joint) {
        const uint32_t node = joints_[joint].node;
        const RotationOrder order = scene_->nodes[node].rotation_order;
        const glm::dmat3 turn = glm::transpose(rotation_matrix(bind_[node].rotation_degrees, order)) *
                                rotation_matrix(placed[node].rotation_degrees, order);
        const glm::dvec3 triples[] = {nearest_angles(rotation_degrees(turn, order), glm::dvec3(0), order),
                                      (placed[node].translation - bind_[node].translation) / units_per_cm_[joint],
                                      placed[node].scale / bind_[node].scale};
        for (int i = 0; i < 9; ++i)
            values[joint * kJointAttributes.size() + i] = static_cast<float>(triples[i / 3][i % 3]);
    }
    std::copy_n(pose.curves.begin(), scene_->rig.curves.size(), values.data() + first_curve());
    return values;
}

}  // namespace supple
