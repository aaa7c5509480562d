#include "scene/bare_skeleton.h"

#include <fmt/core.h>

#include <cmath>
#include <glm/matrix.hpp>

#include "base/error.h"
#include "scene/names.h"
#include "scene/transform.h"

namespace supple {
namespace {

// Of the mean length of a bone. Files round their offsets, some to two decimals.
constexpr double kTolerance = 0.02;

// From a joint's parent to the joint, in both skeletons.
struct Limb {
    uint32_t node = 0;
    glm::dvec3 bound{0}, offset{0};
    glm::dmat3 parent_axes{1};
};

struct Misfit {
    double distance = 0;
    uint32_t node = 0;
};

std::vector<Matrix> bind_matrices(const Scene& character) {
    std::vector<Matrix> binds = stored_world_matrices(character.nodes);
    // Backwards, so that a node with several bones keeps its first.
    for (size_t bone = character.bone_nodes.size(); bone-- > 0;)
        binds[character.bone_nodes[bone]] = glm::inverse(character.rig.bones[bone].inverse_bind);
    return binds;
}

glm::dmat3 unit_axes(const Matrix& matrix) {
    return {glm::normalize(glm::dvec3(matrix[0])), glm::normalize(glm::dvec3(matrix[1])),
            glm::normalize(glm::dvec3(matrix[2]))};
}

std::vector<Limb> shared_limbs(const Scene& character, const Scene& animated, const Matching& matching,
                               const std::vector<Matrix>& binds) {
    const std::vector<Matrix> rest = stored_world_matrices(animated.nodes);
    std::vector<Limb> limbs;
    for (uint32_t node = 0; node < character.nodes.size(); ++node) {
        const int parent = character.nodes[node].parent;
        if (parent < 0 || matching.nodes[node] < 0 || matching.nodes[parent] < 0) continue;
        if (!character.nodes[parent].is_joint || !is_invertible(binds[parent])) continue;
        limbs.push_back({node, binds[node][3] - binds[parent][3],
                         rest[matching.nodes[node]][3] - rest[matching.nodes[parent]][3], unit_axes(binds[parent])});
    }
    return limbs;
}

// `axes_of` gives the axes along which a limb's offset is measured.
template <class Axes>
Misfit misfit(const std::vector<Limb>& limbs, double scale, Axes axes_of) {
    Misfit worst;
    for (const Limb& limb : limbs) {
        const double distance = glm::distance(limb.bound, axes_of(limb) * limb.offset * scale);
        if (distance > worst.distance) worst = {distance, limb.node};
    }
    return worst;
}

}  // namespace

void fit_bare_skeleton(const Scene& character, const Scene& animated, Matching& matching) {
    const std::vector<Matrix> binds = bind_matrices(character);
    const std::vector<Limb> limbs = shared_limbs(character, animated, matching, binds);
    double ours = 0, theirs = 0;
    for (const Limb& limb : limbs) {
        ours += glm::length(limb.bound);
        theirs += glm::length(limb.offset);
    }
    const auto refuse = [&](const std::string& evidence) {
        throw Error(
            "skeleton_mismatch",
            fmt::format("the skeleton of {} is not that of {}", to_text(animated.file), to_text(character.file)),
            evidence, "Export the animation from this rig, or retarget it and export it as FBX or glTF.");
    };
    if (!(ours > 0 && theirs > 0)) refuse("They share no bone with a length, from which to find the units.");
    const double scale = ours / theirs, tolerance = kTolerance * ours / static_cast<double>(limbs.size());
    const auto turn_from = [&](const Space& space) { return unit_axes(change_of_space(space, character.rig.space)); };
    const glm::dmat3 y_up = turn_from({}), z_up = turn_from({.up = Axis::kPlusZ, .front = Axis::kMinusY});

    // Usually every joint rests with the axes of the world, and its angles are a change from the bind pose.
    Misfit least{INFINITY};
    for (const glm::dmat3& turn : {y_up, z_up, glm::dmat3(1)}) {
        const Misfit found = misfit(limbs, scale, [&](const Limb&) { return turn; });
        if (found.distance < least.distance) least = found;
        if (found.distance > tolerance) continue;
        matching.world_change = Matrix(turn * scale);
        for (size_t node = 0; node < binds.size(); ++node)
            matching.local_changes[node] = Matrix(glm::inverse(turn * scale) * glm::dmat3(binds[node]));
        return;
    }
    // Otherwise offsets and angles are the joints' own translations and whole rotations.
    const Misfit own = misfit(limbs, scale, [](const Limb& limb) { return limb.parent_axes; });
    if (own.distance < least.distance) least = own;
    if (own.distance > tolerance)
        refuse(fmt::format("At the best fit of units and axes, {} rests {:.3g} mm from where it was bound.",
                           quote(character.nodes[least.node].name),
                           least.distance * character.rig.space.metres_per_unit * 1000));
    matching.world_change = Matrix(y_up * scale);
    for (size_t node = 0; node < binds.size(); ++node)
        for (int axis = 0; axis < 3; ++axis)
            matching.local_changes[node][axis][axis] = glm::length(binds[node][axis]) / scale;
}

}  // namespace supple
