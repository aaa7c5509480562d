#include "author/solvers/flesh/muscles.h"

#include <algorithm>
#include <glm/matrix.hpp>

namespace supple::flesh {
namespace {

// In cells. A shorter limb has no room for a muscle.
constexpr float kLeastLength = 2;
// The sine of the bend over which a muscle sets in.
constexpr float kOnset = 0.3F;

}  // namespace

Muscles::Muscles(const Rig& rig, std::span<const Limb> limbs, const Lattice& lattice, float swelling)
    : cell_count_(lattice.cells.size()) {
    for (uint32_t bone = 0; bone < limbs.size() && swelling > 0; ++bone) {
        if (rig.bones[bone].parent < 0) continue;
        Muscle muscle = {bone, static_cast<uint32_t>(rig.bones[bone].parent)};
        const Point origin = limbs[muscle.above].joint, axis = limbs[bone].joint - origin;
        for (const Point& end : limbs[bone].ends) muscle.direction += end - limbs[bone].joint;
        if (glm::length(axis) < kLeastLength * lattice.cell_size || glm::length(muscle.direction) == 0) continue;
        muscle.direction = glm::normalize(muscle.direction);
        for (uint32_t cell = 0; cell < lattice.cells.size(); ++cell) {
            const float share = overlap(lattice.cell_weights[cell], std::array{Influence{muscle.above, 1}});
            if (share == 0) continue;
            const Point offset = lattice.centre(lattice.cells[cell]) - origin;
            const float along = glm::dot(offset, axis) / glm::dot(axis, axis),
                        arch = std::max(4 * along * (1 - along), 0.0F);
            const Point side = offset - along * axis;
            muscle.fibres.push_back({cell, share, lattice.cells[cell].fill, swelling * arch * arch,
                                     side / std::max(glm::length(side), lattice.cell_size)});
        }
        if (!muscle.fibres.empty()) muscles_.push_back(std::move(muscle));
    }
}

std::vector<float> Muscles::volumes(const Pose& pose) const {
    std::vector<float> volumes(cell_count_, 1);
    for (const Muscle& muscle : muscles_) {
        const Point turned = glm::transpose(glm::mat3(pose.skinning[muscle.above])) *
                             (glm::mat3(pose.skinning[muscle.bone]) * muscle.direction);
        if (glm::dot(turned, turned) == 0) continue;
        // As long as the chord of the bend, which still grows past a right angle, and across the bone.
        const Point change = glm::normalize(turned) - muscle.direction;
        const Point across = change - muscle.direction * glm::dot(change, muscle.direction);
        const Point bend = across * glm::length(change) /
                           std::max(glm::length(across), 0.2F * glm::length(change) + 1e-6F) / std::sqrt(2.0F);
        float gained = 0, held = 0;
        for (const Fibre& fibre : muscle.fibres) {
            const float towards = std::max(glm::dot(bend, fibre.side), 0.0F);
            const float gain = fibre.share * fibre.belly * (1 + kOnset) * towards * towards / (towards + kOnset);
            volumes[fibre.cell] += gain;
            gained += gain * fibre.fill;
            held += fibre.share * fibre.fill;
        }
        for (const Fibre& fibre : muscle.fibres) volumes[fibre.cell] -= fibre.share * gained / held;
    }
    return volumes;
}

}  // namespace supple::flesh
