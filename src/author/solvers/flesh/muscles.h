#pragma once

#include "author/solvers/flesh/lattice.h"

namespace supple::flesh {

// A muscle on the limb above each joint. It swells on the side towards which the joint bends, and draws that volume
// from the rest of the limb.
class Muscles {
public:
    // `swelling` is the share by which a muscle's belly grows at a right angle.
    Muscles(const Rig& rig, std::span<const Limb> limbs, const Lattice& lattice, float swelling);

    // For each cell, its volume over that at rest.
    std::vector<float> volumes(const Pose& pose) const;

private:
    struct Fibre {
        uint32_t cell = 0;
        float share = 0, fill = 0;  // of the cell that the limb has, and of it that is flesh
        float belly = 0;
        Point side{0};  // away from the bone
    };
    struct Muscle {
        uint32_t bone = 0, above = 0;
        Point direction{0};  // of the bone at rest
        std::vector<Fibre> fibres;
    };

    std::vector<Muscle> muscles_;
    size_t cell_count_;
};

}  // namespace supple::flesh
