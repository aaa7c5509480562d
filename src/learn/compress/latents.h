#pragma once

#include <vector>

#include "learn/compress/quantise.h"
#include "learn/driver/driver.h"

namespace supple::learn {

struct GatedLayer {
    Quantised weights;
    Column biases;
};

// A region's network as it ships. Its features are the constant (unless the rest pose is exact), the inputs and the
// gated units. It ends in latents: the combinations of features that predict most of its deltas, the best first, so
// that the list can be cut anywhere.
struct ShippedNetwork {
    std::vector<GatedLayer> layers;
    Quantised latent_weights;
    Column lows, highs;  // each latent stops a little past its training range
    Table latents;       // on the training frames, as the runtime computes them

    Index feature_count() const { return latent_weights.levels.rows(); }
};

ShippedNetwork ship_network(const Examples& examples, const Driver& driver, size_t region);

}  // namespace supple::learn
