#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scene/scene.h"
#include "scene/transform.h"

namespace supple {

// A value for each parameter of a Posable.
using Values = std::vector<float>;

// Rotations are degrees from the bind pose, about the joint's own axes and in its own order. Translations are
// centimetres from it, along the parent's axes. Scales are factors.
constexpr std::array<std::string_view, 9> kJointAttributes = {"rx", "ry", "rz", "tx", "ty", "tz", "sx", "sy", "sz"};

struct Joint {
    uint32_t node = 0, bone = 0;
    bool carries_skin = false;  // itself or below
    bool carries_all = false;   // so that it moves the character as a whole
};

// A rig as a list of numbers: nine for each joint, then one for each curve, then one for each further control.
class Posable {
public:
    explicit Posable(std::shared_ptr<const Scene> scene);

    const Scene& scene() const { return *scene_; }
    const std::vector<Joint>& joints() const { return joints_; }
    // Such as "hand_l.rx" or "smile".
    const std::vector<std::string>& names() const { return names_; }
    const Values& neutral() const { return neutral_; }
    size_t first_curve() const { return joints_.size() * kJointAttributes.size(); }
    size_t first_control() const { return first_curve() + scene_->rig.curves.size(); }
    // One that the rig does not have. Returns its parameter.
    size_t add_control(const std::string& name, float rest_value);

    // For each node.
    std::vector<Placement> placements(const Values& values) const;
    Pose pose(const Values& values) const;
    // Further controls stay at rest.
    Values values(const Pose& pose) const;
    // In the rig's space.
    Matrix bind_matrix(const Joint& joint) const;

private:
    std::vector<Placement> placements(const Pose& pose) const;

    std::shared_ptr<const Scene> scene_;
    std::vector<Joint> joints_;
    std::vector<std::string> names_;
    Values neutral_;
    std::vector<Placement> bind_;       // for each node
    std::vector<double> units_per_cm_;  // for each joint, in its parent's space
};

// Of all the angles that give this rotation, those nearest to `wanted`.
glm::dvec3 nearest_angles(const glm::dvec3& degrees, const glm::dvec3& wanted, RotationOrder order);

}  // namespace supple
