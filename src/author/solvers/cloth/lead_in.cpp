#include "author/solvers/cloth/lead_in.h"

#include <glm/gtc/quaternion.hpp>

#include "scene/anchor.h"
#include "scene/transform.h"

namespace supple::cloth {
namespace {

Matrix matrix_of(const Pose& pose, size_t bone) { return {glm::dmat4x3(pose.skinning[bone])}; }

// Turns about the joint, which keeps the limb's length.
Matrix part_of(const Matrix& motion, const glm::dvec3& joint, double share) {
    const glm::dmat3 axes(motion);
    const glm::dquat turn = glm::normalize(
        glm::quat_cast(glm::dmat3(glm::normalize(axes[0]), glm::normalize(axes[1]), glm::normalize(axes[2]))));
    const glm::dmat3 stretch = glm::transpose(glm::mat3_cast(turn)) * axes;
    const glm::dmat3 blended =
        glm::mat3_cast(glm::slerp(glm::dquat(1, 0, 0, 0), turn, share)) * (glm::dmat3(1 - share) + stretch * share);
    Matrix part(blended);
    part[3] = glm::dvec4(glm::mix(joint, glm::dvec3(motion * glm::dvec4(joint, 1)), share) - blended * joint, 1);
    return part;
}

}  // namespace

Pose lead_in(const Rig& rig, const Pose& pose, double share) {
    const uint32_t anchor = anchor_bone(rig);
    Pose blended = pose;
    for (size_t bone = 0; bone < rig.bones.size(); ++bone) {
        const size_t above = rig.bones[bone].parent < 0 ? anchor : rig.bones[bone].parent;
        const Matrix own = matrix_of(pose, bone), parent = matrix_of(pose, above), &bind = rig.bones[bone].inverse_bind;
        if (bone == anchor || !is_invertible(own) || !is_invertible(parent) || !is_invertible(bind)) continue;
        const Matrix part = part_of(glm::inverse(parent) * own, glm::inverse(bind)[3], share);
        blended.skinning[bone] = SkinningMatrix(glm::mat4(matrix_of(blended, above) * part));
    }
    return blended;
}

}  // namespace supple::cloth
