#pragma once

#include <span>
#include <vector>

#include "author/smoothing.h"
#include "scene/rig.h"

namespace supple {

// Swells as a bone turns away from the direction that it has at rest, seen from its parent.
struct Muscle {
    uint32_t bone = 0;
    Point direction{0};  // of the bone at rest, of unit length
    BlendTarget bulge;   // reached when the bone is at a right angle to that
};

// A deformation that costs too much for a game: dual quaternions, then delta mush (Mancewicz, Derksen, Rijpkema and
// Wilson, 2014), then muscles. At the rest pose it leaves the mesh as it is.
class SoftSkin {
public:
    // `rig` has one mesh. `smoothing` is a distance in its units.
    SoftSkin(Rig rig, std::vector<Muscle> muscles, float smoothing);

    // Safe from several threads.
    std::vector<Point> deform(const Pose& pose) const;

private:
    Rig rig_;
    std::vector<Muscle> muscles_;
    Neighbours neighbours_;
    int smoothing_steps_;
    std::vector<Point> detail_;  // what smoothing takes from the rest mesh
};

}  // namespace supple
