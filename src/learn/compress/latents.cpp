#include "learn/compress/latents.h"

#include "learn/driver/lesson.h"

namespace supple::learn {
namespace {

constexpr Index kMostLatents = 160;
// Units peak at half of the 16-bit range in training, and saturate at twice that in play.
constexpr float kUnitPeak = 16000;
constexpr float kLatentPeak = 32000;
constexpr float kLatentMargin = 0.15F;
constexpr float kRidge = 1e-4F;

// Rounds the layers in turn, each on the features that those before it really give, and returns all features.
// A runtime feature is the network's, less its value at rest, and scaled to 16 bits.
Table ship_layers(const Network& network, const RegionInputs& inputs, std::vector<GatedLayer>& layers) {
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

// Reduced-rank regression from the features to the region's weighted deltas. Each combination has about unit size.
Spectrum best_combinations(const Examples& examples, const Driver& driver, const Region& region, const Table& features,
                           const Table& moments) {
    const Table white = whitening(moments, kRidge);
    const auto frames = static_cast<float>(features.rows());
    Table predicted = Table::Zero(features.cols(), features.cols());
    for (const Window& window : region.windows) {
        const Subspace& patch = examples.patches[window.patch];
        const Table fit =
            transposed_product(white, transposed_product(features, patch.coefficients.topRows(features.rows()))) /
            frames;
        const Table metric = weighted_metric(patch, window_weights(examples, window, driver.vertex_weights));
        add_product_transposed(product(fit, metric), fit, 1, predicted);
    }
    Spectrum spectrum = leading_eigenvectors(predicted, kMostLatents);
    const Index count = spectrum.values.size() > 0 ? spectrum.count_above(spectrum.values[0] * 1e-7F) : 0;
    return {spectrum.values.head(count), product(white, spectrum.vectors.leftCols(count))};
}

}  // namespace

ShippedNetwork ship_network(const Examples& examples, const Driver& driver, size_t region) {
    RegionInputs inputs = gather_inputs(examples, driver.regions[region]);
    inputs.values.conservativeResize(examples.training_count(), Eigen::NoChange);
    ShippedNetwork shipped;
    Table features = ship_layers(driver.networks[region], inputs, shipped.layers);
    if (!examples.rest_is_exact) {
        features =
            (Table(features.rows(), 1 + features.cols()) << Column::Constant(features.rows(), format::kConstantValue),
             features)
                .finished();
    }
    const Table moments = second_moments(features);
    const Spectrum combinations = best_combinations(examples, driver, driver.regions[region], features, moments);
    shipped.latent_weights = round_with_feedback(combinations.vectors, moments);
    if (combinations.values.size() == 0) return shipped;

    const Table latents = product(features, shipped.latent_weights.restored());
    const Column lows = latents.colwise().minCoeff().cwiseMin(0);
    const Column highs = latents.colwise().maxCoeff().cwiseMax(0);
    const Column margins = (highs - lows) * kLatentMargin;
    // Halfway between equal sizes and true sizes, which leaves the 8-bit weights that read them the least to span.
    Column gains = (combinations.values / combinations.values[0]).cwiseSqrt().cwiseSqrt();
    gains *= kLatentPeak / gains.cwiseProduct(highs.cwiseMax(-lows) + margins).maxCoeff();
    shipped.latent_weights.scales.array() *= gains.array();
    shipped.lows = (lows - margins).cwiseProduct(gains);
    shipped.highs = (highs + margins).cwiseProduct(gains);
    shipped.latents = (latents * gains.asDiagonal()).array().round();
    return shipped;
}

}  // namespace supple::learn
