#pragma once

#include <vector>

#include "learn/driver/regions.h"
#include "learn/network/network.h"

namespace supple::learn {

// Each vertex's mean distance from the truth on training frames, if each network had the best last layer.
Column vertex_errors(const Examples& examples, const std::vector<Region>& regions,
                     const std::vector<Network>& networks);

// Least squares under these weights lowers the mean distance, not its square: vertices that no network can follow stop
// drawing effort from the rest. `floor`, in mean errors, keeps well-fitted vertices from counting without limit.
Column weigh_vertices(const Examples& examples, const Column& errors, float floor);

}  // namespace supple::learn
