#pragma once

#include <vector>

#include "learn/driver/regions.h"

namespace supple::learn {

// The size of one region's network, and the length of its training.
struct Plan {
    Index inputs = 0;
    Index width = 0;
    Index depth = 0;
    Index outputs = 0;
    int steps = 0;

    Index layer_bytes() const { return depth * width * (2 * inputs + (depth - 1) * width + 16); }
    Index work() const { return (layer_bytes() + (1 + inputs + depth * width) * outputs) * steps; }
};

// Small and quick, and the same for every region.
std::vector<Plan> plan_trials(const Examples& examples, const std::vector<Region>& regions);

// Shares about `layer_bytes` among the regions by the error that their trials left at each vertex.
std::vector<Plan> plan_training(const Examples& examples, const std::vector<Region>& regions, const Column& errors,
                                size_t layer_bytes);

}  // namespace supple::learn
