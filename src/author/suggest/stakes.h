#pragma once

#include "author/suggest/pose_coverage.h"
#include "measure/diagnosis/probe.h"

namespace supple {

// A piece of skin, and how fast its shape changes with each control that it depends on. The error that a gap in the
// poses leaves there is taken to grow with the distance that these weights give.
struct Stake {
    std::vector<std::pair<size_t, float>> weights;
};

// From what the model has learned. A control with a gap also has a stake of its own, as the model may never have seen
// it move.
std::vector<Stake> find_stakes(const diagnosis::Probe& probe, const diagnosis::Readings& poses,
                               const PoseCoverage& coverage);

}  // namespace supple
