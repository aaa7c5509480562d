#pragma once

#include "learn/driver/regions.h"
#include "learn/inputs/network_inputs.h"

namespace supple::learn {

// The region's share of each vertex's weight, on one patch.
Column window_weights(const Examples& examples, const Window& window, const Column& vertex_weights);

// The leading components of a region's deltas, under the weights.
struct RegionTargets {
    Table components;   // of mean squared length 1
    float scale = 0;    // what they were divided by
    float omitted = 0;  // the mean square of the other components, in the same measure
};

RegionTargets find_targets(const Examples& examples, const Region& region, const Column& vertex_weights, Index count,
                           Random& random);

}  // namespace supple::learn
