#pragma once

#include <memory>
#include <optional>

#include "author/solvers/solver.h"

namespace supple {

struct FleshSettings {
    std::optional<double> cell_size;  // in the rig's units; by default, a few thousand cells cover the skin
    double swelling = 0.4;            // of a muscle's belly, when its joint is at a right angle
    bool is_dynamic = false;
    double frequency = 4;   // of the jiggle, roughly, in hertz
    double damping = 0.15;  // of that, as a share of critical
};
SUPPLE_FIELDS(FleshSettings, cell_size, swelling, is_dynamic, frequency, damping)

// Soft tissue that keeps its volume, around bones that follow dual-quaternion skinning. `smoothing` is a distance in
// the rig's units: by default half a cell. Throws Error.
std::unique_ptr<Solver> flesh_solver(const Rig& rig, const FleshSettings& settings, std::optional<double> smoothing);

}  // namespace supple
