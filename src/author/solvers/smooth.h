#pragma once

#include <memory>
#include <optional>

#include "author/solvers/solver.h"

namespace supple {

// Dual quaternions, then delta mush over a distance in the rig's units: by default 2% of its size. Throws Error.
std::unique_ptr<Solver> smooth_solver(const Rig& rig, std::optional<double> smoothing);

}  // namespace supple
