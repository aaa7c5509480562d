#include "learn/network/shipping.h"

namespace supple::learn {
namespace {

using format::LayerKind;
using format::Span;

// Units peak at half of the 16-bit range in training, and saturate at twice that in play.
constexpr float kUnitPeak = 16000;
constexpr float kLatentPeak = 32000;
constexpr float kLatentMargin = 0.15F;

// Rounds the layers in turn, each on the features that those before it really give, and returns all features.
// A runtime feature is the network's, less its value at rest, and scaled to 16 bits.
Table round_layers(const Network& network, const NetworkInputs& inputs, std::vector<GatedLayer>& layers) {
    const Table at_rest = network.features((-inputs.centres.cwiseProduct(inputs.scales)).transpose());
    Table features(inputs.values.rows(), network.feature_count() - 1);
    Column steps(features.cols());  // of the network's feature, for one of the runtime's
    features.leftCols(inputs.values.cols()) = inputs.values;
    steps.head(inputs.values.cols()) = inputs.scales;

    for (const Table& weights : network.layers) {
        const Index known = weights.rows() - 1;
        const Index width = weights.cols() / 2;
        const auto read = features.leftCols(known);
        GatedLayer layer = {
            round_with_feedback(steps.head(known).asDiagonal() * weights.bottomRows(known), second_moments(read)),
            transposed_product(weights, at_rest.leftCols(weights.rows()).transpose())};
        const Table sums = product(read, layer.weights.restored()).rowwise() + layer.biases.transpose();
        const Table units = gate(sums).rowwise() - gate(layer.biases.transpose()).row(0);
        steps.segment(known, width) = units.cwiseAbs().colwise().maxCoeff().cwiseMax(1e-2F) / kUnitPeak;
        const Column gains = steps.segment(known, width).cwiseInverse();
        features.middleCols(known, width) = (units * gains.asDiagonal()).array().round();
        layer.weights.scales.tail(width).array() *= gains.array();
        layer.biases.tail(width).array() *= gains.array();
        layers.push_back(std::move(layer));
    }
    return features;
}

std::vector<float> join(std::initializer_list<Column> columns) {
    std::vector<float> all;
    for (const Column& column : columns) all.insert(all.end(), column.begin(), column.end());
    return all;
}

}  // namespace

Table ship_layers(const Examples& examples, std::span<const uint32_t> controls, const Network& network,
                  ShippedNetwork& shipped) {
    NetworkInputs inputs = gather_inputs(examples, controls);
    inputs.values.conservativeResize(examples.training_count(), Eigen::NoChange);
    Table features = round_layers(network, inputs, shipped.layers);
    if (examples.rest_is_exact) return features;
    Table all(features.rows(), 1 + features.cols());
    all << Column::Constant(features.rows(), format::kConstantValue), features;
    return all;
}

Column ship_latents(const Table& features, const Table& combinations, const Column& sizes, ShippedNetwork& shipped) {
    shipped.latent_weights = round_with_feedback(combinations, second_moments(features));
    const Table latents = product(features, shipped.latent_weights.restored());
    if (latents.cols() == 0) return {};
    const Column lows = latents.colwise().minCoeff().cwiseMin(0);
    const Column highs = latents.colwise().maxCoeff().cwiseMax(0);
    const Column margins = (highs - lows) * kLatentMargin;
    const float peak = sizes.cwiseProduct(highs.cwiseMax(-lows) + margins).maxCoeff();
    Column gains = sizes * (peak > 0 ? kLatentPeak / peak : 1);
    shipped.latent_weights.scales.array() *= gains.array();
    shipped.lows = (lows - margins).cwiseProduct(gains);
    shipped.highs = (highs + margins).cwiseProduct(gains);
    shipped.latents = (latents * gains.asDiagonal()).array().round();
    return gains;
}

Span add_network(ModelWriter& writer, const Examples& examples, std::vector<Span> inputs, const ShippedNetwork& network,
                 Index latent_count) {
    const uint32_t skipped = examples.rest_is_exact ? 0 : 1;
    if (skipped > 0) inputs.insert(inputs.begin(), ModelWriter::kConstant);
    Span features = writer.add_copy(inputs);
    for (const GatedLayer& layer : network.layers)
        features.count += add_gated_layer(writer, {features.first + skipped, features.count - skipped}, layer).count;
    return add_clamped_layer(writer, {features}, network.latent_weights.leading(latent_count),
                             network.lows.head(latent_count), network.highs.head(latent_count));
}

Span add_gated_layer(ModelWriter& writer, Span read, const GatedLayer& layer) {
    return writer.add_layer(LayerKind::kGated, {read}, layer.weights.by_output(),
                            join({layer.weights.scales, layer.biases}));
}

Span add_clamped_layer(ModelWriter& writer, const std::vector<Span>& read, const Quantised& weights, const Column& lows,
                       const Column& highs) {
    return writer.add_layer(LayerKind::kClamped, read, weights.by_output(), join({weights.scales, lows, highs}));
}

Span add_linear_layer(ModelWriter& writer, const std::vector<Span>& read, const Quantised& weights) {
    return writer.add_layer(LayerKind::kLinear, read, weights.by_output(), join({weights.scales}));
}

}  // namespace supple::learn
