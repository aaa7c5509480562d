#pragma once

#include <vector>

#include "learn/inputs/network_inputs.h"
#include "learn/model_writer.h"
#include "learn/network/network.h"
#include "learn/numeric/quantise.h"

namespace supple::learn {

struct GatedLayer {
    Quantised weights;
    Column biases;
};
SUPPLE_FIELDS(GatedLayer, weights, biases)

// A network as it ships. Its features are the constant (unless the rest pose is exact), the inputs and the gated units.
// It ends in latents, which are combinations of those, solved anew once the layers are rounded.
struct ShippedNetwork {
    std::vector<GatedLayer> layers;
    Quantised latent_weights;
    Column lows, highs;  // each latent stops a little past its training range
    Table latents;       // on the training frames, as the runtime computes them

    Index feature_count() const { return latent_weights.levels.rows(); }
};
SUPPLE_FIELDS(ShippedNetwork, layers, latent_weights, lows, highs, latents)

// Rounds the gated layers, and returns the features on the training frames, as the runtime computes them.
Table ship_layers(const Examples& examples, std::span<const uint32_t> controls, const Network& network,
                  ShippedNetwork& shipped);

// Sets latents that are features * combinations, times the gains that it returns. Those follow `sizes`, but fill 16
// bits.
Column ship_latents(const Table& features, const Table& combinations, const Column& sizes, ShippedNetwork& shipped);

// Returns the leading `latent_count` latents.
format::Span add_network(ModelWriter& writer, const Examples& examples, std::vector<format::Span> inputs,
                         const ShippedNetwork& network, Index latent_count);

format::Span add_gated_layer(ModelWriter& writer, format::Span read, const GatedLayer& layer);
// Returns the outputs of a linear layer. `weights` has a column for each.
format::Span add_linear_layer(ModelWriter& writer, const std::vector<format::Span>& read, const Quantised& weights);
// The same, with each output held between its low and its high.
format::Span add_clamped_layer(ModelWriter& writer, const std::vector<format::Span>& read, const Quantised& weights,
                               const Column& lows, const Column& highs);

}  // namespace supple::learn
