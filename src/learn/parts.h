#pragma once

#include <vector>

#include "learn/kinds/kind.h"

namespace supple::learn {

// The examples of each part of a model: one for each of the user's regions, and one for what those leave. The parts'
// deltas sum to the whole's, times the mask. Each has its own controls, and the user's importance.
std::vector<Examples> split_into_parts(const Dataset& data, Examples whole, const TrainOptions& options,
                                       Findings& findings);

// Each part's share of `bytes`: what its shapes would take if all parts kept them down to the same strength.
std::vector<double> share_bytes(const std::vector<Examples>& parts, double bytes);

}  // namespace supple::learn
