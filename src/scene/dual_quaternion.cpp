#include "scene/dual_quaternion.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

namespace supple {
namespace {

// The rotation of the polar decomposition. A mirror stays in the stretch, and so does all of a flat matrix.
glm::dmat3 nearest_rotation(glm::dmat3 matrix) {
    const double determinant = glm::determinant(matrix);
    if (!std::isnormal(determinant)) return glm::dmat3(1);
    matrix /= std::cbrt(determinant);
    for (int step = 0; step < 40; ++step) {
        const glm::dmat3 change = (glm::transpose(glm::inverse(matrix)) - matrix) * 0.5;
        matrix += change;
        if (glm::length(change[0]) + glm::length(change[1]) + glm::length(change[2]) < 1e-6) break;
    }
    return matrix;
}

DualQuaternionBone split(const Matrix& skinning, const glm::dvec3& origin) {
    const glm::dmat3 rotation = nearest_rotation(glm::dmat3(skinning));
    const glm::dmat3 stretch = glm::transpose(rotation) * glm::dmat3(skinning);
    const glm::dvec3 translation = glm::dvec3(skinning * glm::dvec4(origin, 1)) - rotation * origin;
    const glm::dquat real = glm::quat_cast(rotation);
    const glm::dquat dual = glm::dquat(0, translation) * real * 0.5;
    return {glm::vec4(real.x, real.y, real.z, real.w), glm::vec4(dual.x, dual.y, dual.z, dual.w),
            SkinningMatrix(stretch[0], stretch[1], stretch[2], origin - stretch * origin)};
}

}  // namespace

std::vector<DualQuaternionBone> to_dual_quaternions(const Rig& rig, const Pose& pose) {
    std::vector<DualQuaternionBone> bones(rig.bones.size());
    for (size_t bone = 0; bone < bones.size(); ++bone)
        bones[bone] = split(Matrix(glm::mat4(pose.skinning[bone])), glm::inverse(rig.bones[bone].inverse_bind)[3]);
    return bones;
}

SkinningMatrix blend_dual_quaternions(std::span<const DualQuaternionBone> bones,
                                      std::span<const Influence> influences) {
    // q and -q are one rotation: take each on the side of the heaviest.
    const Influence* heaviest = influences.data();
    for (const Influence& influence : influences)
        if (influence.weight > heaviest->weight) heaviest = &influence;
    const glm::vec4 side = bones[heaviest->bone].real;

    glm::vec4 real(0), dual(0);
    SkinningMatrix stretch(0);
    for (const Influence& influence : influences) {
        const DualQuaternionBone& bone = bones[influence.bone];
        const float weight = glm::dot(bone.real, side) < 0 ? -influence.weight : influence.weight;
        real += bone.real * weight;
        dual += bone.dual * weight;
        stretch += bone.stretch * influence.weight;
    }
    const float normaliser = 1 / glm::length(real);
    real *= normaliser;
    dual *= normaliser;

    const glm::vec3 axis(real), moment(dual);
    SkinningMatrix blended = glm::mat3_cast(glm::quat(real.w, axis)) * stretch;
    blended[3] += 2.0F * (real.w * moment - dual.w * axis + glm::cross(axis, moment));
    return blended;
}

}  // namespace supple
