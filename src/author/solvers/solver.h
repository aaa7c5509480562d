#pragma once

#include <span>
#include <vector>

#include "base/archive.h"
#include "scene/rig.h"

namespace supple {

// All that a solver with inertia carries from one frame to the next.
struct SolverState {
    std::vector<glm::dvec3> positions, velocities;
};
SUPPLE_FIELDS(SolverState, positions, velocities)

// A deformation that costs too much for a game. Its results depend on its arguments alone, so it is safe from several
// threads. `out` has an entry for each of the rig's vertices.
class Solver {
public:
    virtual ~Solver() = default;

    virtual bool has_inertia() const { return false; }
    // The shape at rest in a pose.
    virtual void start(const Pose& pose, SolverState& state, std::span<Point> out) const = 0;
    // Goes on from the frame that left `state`.
    virtual void step(const Pose& /*from*/, const Pose& to, double /*seconds*/, SolverState& state,
                      std::span<Point> out) const {
        start(to, state, out);
    }
};

}  // namespace supple
