#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "scene/rig.h"

namespace supple::diagnosis {

// What a control does in a pose, zero at rest, on a scale where 1 is about as much as a turn by a radian. For a bone:
// its rotation vector, its shift in tenths of the character's size, and its scale. For a curve: its value.
using Reading = std::array<float, 9>;

float distance(const Reading& from, const Reading& to);

// The readings of some poses: for each control, one for each pose.
using Readings = std::vector<std::vector<Reading>>;

// All that an animator can move, whether a model reads it or not: the rig's bones, each against its parent, and then
// its curves. The rig must outlive it.
class Controls {
public:
    // `poses` give the curves their scales.
    Controls(const Rig& rig, std::span<const Pose> poses);

    const Rig& rig() const { return *rig_; }
    size_t count() const { return rig_->bones.size() + rig_->curves.size(); }
    bool is_bone(size_t control) const { return control < rig_->bones.size(); }
    const std::string& name(size_t control) const;
    // At rest.
    const Point& joint(size_t bone) const { return joints_[bone]; }
    // The root that carries most of the skin. Other roots count as its children, and it reads as at rest.
    size_t main_root() const { return main_root_; }
    size_t parent(size_t bone) const { return rig_->bones[bone].parent < 0 ? main_root_ : rig_->bones[bone].parent; }
    // For each bone, whether it is this one or hangs from it.
    std::vector<bool> branch(size_t bone) const;

    Reading read(const Pose& pose, size_t control) const;
    Readings read(std::span<const Pose> poses) const;
    // Such as "25°", "12 mm" or "0.3".
    std::string describe_change(size_t control, const Reading& from, const Reading& to) const;

    // `base` with one control as `donor` has it. The bones that hang from a bone go with it.
    Pose moved(const Pose& base, size_t control, const Pose& donor) const;
    // For want of a donor: a bone turned by 30 degrees about one of six axes, or a curve raised by its scale.
    Pose nudged(const Pose& base, size_t control, size_t variant) const;

private:
    Pose transformed(const Pose& base, size_t bone, const Matrix& change) const;

    const Rig* rig_;
    std::vector<Point> joints_;
    std::vector<float> curve_scales_;
    size_t main_root_ = 0;
    double shift_unit_;
};

// At most `most` of the numbers below `count`, evenly spread.
std::vector<size_t> spread(size_t count, size_t most);
std::vector<Pose> poses_at(std::span<const Pose> poses, std::span<const size_t> frames);

}  // namespace supple::diagnosis
