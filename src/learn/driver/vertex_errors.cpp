#include "learn/driver/vertex_errors.h"

#include "base/parallel.h"
#include "learn/driver/lesson.h"

namespace supple::learn {
namespace {

constexpr Index kFittedFrames = 1536;
constexpr Index kMeasuredFrames = 256;

// For each window, its share of each vertex's error.
std::vector<Column> window_errors(const Examples& examples, const Region& region, const Network& network) {
    const Index frames = examples.training_count();
    Table features =
        network.features(spread_rows(gather_inputs(examples, region.controls).standardised(), frames, kFittedFrames));
    features =
        product(features, whitening(second_moments(features), 1e-4F)) / std::sqrt(static_cast<float>(features.rows()));
    const Table measured = spread_rows(features, features.rows(), kMeasuredFrames);
    std::vector<Column> errors;
    for (const Window& window : region.windows) {
        const Subspace& patch = examples.patches[window.patch];
        const Table truth = spread_rows(patch.coefficients, frames, kFittedFrames);
        Table miss = spread_rows(truth, truth.rows(), kMeasuredFrames);
        add_product(measured, transposed_product(features, truth), -1, miss);
        const Table offsets = product_transposed(patch.basis, miss);
        const Table lengths = offsets.reshaped(3, offsets.size() / 3).colwise().norm();
        errors.emplace_back(
            lengths.reshaped(window.shares.size(), miss.rows()).rowwise().mean().cwiseProduct(window.shares));
    }
    return errors;
}

}  // namespace

Column vertex_errors(const Examples& examples, const std::vector<Region>& regions,
                     const std::vector<Network>& networks) {
    std::vector<std::vector<Column>> on_windows(regions.size());
    parallel_for(regions.size(), [&](size_t region) {
        on_windows[region] = window_errors(examples, regions[region], networks[region]);
    });
    Column errors = Column::Zero(count_of(examples.patch_of));
    for (size_t region = 0; region < regions.size(); ++region) {
        for (size_t i = 0; i < on_windows[region].size(); ++i) {
            errors(examples.patches[regions[region].windows[i].patch].vertices) += on_windows[region][i];
        }
    }
    return errors;
}

Column weigh_vertices(const Examples& examples, const Column& errors, float floor) {
    const float mean = errors.mean();
    if (mean <= 0) return examples.importance();
    const Column weights = examples.importance().array() / (errors.array() / mean + floor);
    return weights / weights.mean();
}

}  // namespace supple::learn
