#include "measure/diagnosis/controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "base/parallel.h"
#include "measure/diagnosis/skin_regions.h"
#include "scene/transform.h"

namespace supple::diagnosis {
namespace {

Matrix matrix_of(const Pose& pose, size_t bone) { return {glm::dmat4x3(pose.skinning[bone])}; }

// A bone that is hidden by scaling it to nothing reads as at rest.
Matrix relative(const Pose& pose, size_t bone, size_t parent) {
    const Matrix own = matrix_of(pose, bone), above = matrix_of(pose, parent);
    return is_invertible(own) && is_invertible(above) ? glm::inverse(above) * own : Matrix(1);
}

glm::dvec3 rotation_vector(const glm::dmat3& axes) {
    const glm::dquat turn = glm::quat_cast(axes);
    const glm::dvec3 along(turn.x, turn.y, turn.z);
    const double sine = glm::length(along);
    return sine > 0 ? along * std::copysign(2 * std::atan2(sine, std::abs(turn.w)) / sine, turn.w) : along;
}

size_t find_main_root(const Rig& rig) {
    std::vector<double> carried(rig.bones.size());
    for (const Influence& influence : rig.skin.influences) carried[influence.bone] += influence.weight;
    for (size_t bone = rig.bones.size(); bone-- > 0;) {
        if (rig.bones[bone].parent >= 0) carried[rig.bones[bone].parent] += std::exchange(carried[bone], 0);
    }
    return static_cast<size_t>(std::ranges::max_element(carried) - carried.begin());
}

}  // namespace

float distance(const Reading& from, const Reading& to) {
    float squares = 0;
    for (size_t index = 0; index < from.size(); ++index) {
        squares += (from[index] - to[index]) * (from[index] - to[index]);
    }
    return std::sqrt(squares);
}

Controls::Controls(const Rig& rig, std::span<const Pose> poses)
    : rig_(&rig), curve_scales_(rig.curves.size(), 1), main_root_(find_main_root(rig)), shift_unit_(size_of(rig) / 10) {
    for (const Bone& bone : rig.bones) {
        const Point above = bone.parent < 0 ? Point(0) : joints_[bone.parent];
        joints_.push_back(is_invertible(bone.inverse_bind) ? Point(glm::inverse(bone.inverse_bind)[3]) : above);
    }
    for (const Pose& pose : poses) {
        for (size_t curve = 0; curve < curve_scales_.size(); ++curve) {
            const float value = pose.curves[curve] - rig.curves[curve].rest_value;
            curve_scales_[curve] = std::max(curve_scales_[curve], std::abs(value));
        }
    }
}

const std::string& Controls::name(size_t control) const {
    return is_bone(control) ? rig_->bones[control].name : rig_->curves[control - rig_->bones.size()].name;
}

std::vector<bool> Controls::branch(size_t bone) const {
    std::vector<bool> hangs(rig_->bones.size(), bone == main_root_);
    hangs[bone] = true;
    for (size_t later = bone + 1; later < hangs.size(); ++later) {
        if (rig_->bones[later].parent >= 0) hangs[later] = hangs[rig_->bones[later].parent];
    }
    return hangs;
}

Reading Controls::read(const Pose& pose, size_t control) const {
    if (!is_bone(control)) {
        const size_t curve = control - rig_->bones.size();
        return {(pose.curves[curve] - rig_->curves[curve].rest_value) / curve_scales_[curve]};
    }
    if (control == main_root_) return {};
    const Matrix local = relative(pose, control, parent(control));
    const glm::dvec3 joint(joints_[control]);
    const glm::dvec3 shift = (glm::dvec3(local * glm::dvec4(joint, 1)) - joint) / shift_unit_;
    glm::dmat3 axes(local);
    Reading reading{};
    for (int axis = 0; axis < 3; ++axis) {
        reading[3 + axis] = static_cast<float>(shift[axis]);
        reading[6 + axis] = static_cast<float>(glm::length(axes[axis]) - 1);
        axes[axis] = glm::normalize(axes[axis]);
    }
    const Point turn(rotation_vector(axes));
    for (int axis = 0; axis < 3; ++axis) reading[axis] = turn[axis];
    return reading;
}

Readings Controls::read(std::span<const Pose> poses) const {
    Readings readings(count());
    parallel_for(count(), [&](size_t control) {
        for (const Pose& pose : poses) readings[control].push_back(read(pose, control));
    });
    return readings;
}

std::string Controls::describe_change(size_t control, const Reading& from, const Reading& to) const {
    const auto part = [&](size_t first) {
        return std::hypot(to[first] - from[first], to[first + 1] - from[first + 1], to[first + 2] - from[first + 2]);
    };
    const float turn = part(0), shift = part(3), scale = part(6);
    if (!is_bone(control)) return fmt::format("{:.3g}", turn * curve_scales_[control - rig_->bones.size()]);
    if (turn >= shift && turn >= scale) return fmt::format("{:.0f}°", glm::degrees(turn));
    if (shift >= scale) return fmt::format("{:.1f} mm", shift * shift_unit_ * mm_per_unit(*rig_));
    return fmt::format("{:.0f}% in scale", 100 * scale);
}

Pose Controls::transformed(const Pose& base, size_t bone, const Matrix& change) const {
    Pose pose = base;
    const std::vector<bool> hangs = branch(bone);
    for (size_t other = 0; other < hangs.size(); ++other) {
        if (hangs[other]) pose.skinning[other] = SkinningMatrix(glm::mat4(change * matrix_of(base, other)));
    }
    return pose;
}

Pose Controls::moved(const Pose& base, size_t control, const Pose& donor) const {
    if (!is_bone(control)) {
        Pose pose = base;
        pose.curves[control - rig_->bones.size()] = donor.curves[control - rig_->bones.size()];
        return pose;
    }
    const Matrix own = matrix_of(base, control);
    if (!is_invertible(own)) return base;
    const size_t above = parent(control);
    return transformed(base, control, matrix_of(base, above) * relative(donor, control, above) * glm::inverse(own));
}

Pose Controls::nudged(const Pose& base, size_t control, size_t variant) const {
    if (!is_bone(control)) {
        Pose pose = base;
        pose.curves[control - rig_->bones.size()] += curve_scales_[control - rig_->bones.size()];
        return pose;
    }
    glm::dvec3 axis(0);
    axis[static_cast<int>(variant % 3)] = variant % 6 < 3 ? 1 : -1;
    const glm::dvec3 pivot(matrix_of(base, control) * glm::dvec4(glm::dvec3(joints_[control]), 1));
    const Matrix turn = glm::rotate(glm::translate(Matrix(1), pivot), glm::radians(30.0), axis);
    return transformed(base, control, glm::translate(turn, -pivot));
}

std::vector<size_t> spread(size_t count, size_t most) {
    std::vector<size_t> chosen(std::min(count, most));
    for (size_t index = 0; index < chosen.size(); ++index) chosen[index] = index * count / chosen.size();
    return chosen;
}

std::vector<Pose> poses_at(std::span<const Pose> poses, std::span<const size_t> frames) {
    std::vector<Pose> chosen;
    for (const size_t frame : frames) chosen.push_back(poses[frame]);
    return chosen;
}

}  // namespace supple::diagnosis
