#include "learn/driver/lesson.h"

namespace supple::learn {
namespace {

constexpr Index kSampledFrames = 1024;

}  // namespace

Column window_weights(const Examples& examples, const Window& window, const Column& vertex_weights) {
    return window.shares.cwiseProduct(vertex_weights(examples.patches[window.patch].vertices));
}

RegionTargets find_targets(const Examples& examples, const Region& region, const Column& vertex_weights, Index count,
                           Random& random) {
    // For each patch, coefficients in which plain length is weighted length.
    std::vector<Table> roots;
    Index columns = 0;
    for (const Window& window : region.windows) {
        const Subspace& patch = examples.patches[window.patch];
        roots.push_back(cholesky(weighted_metric(patch, window_weights(examples, window, vertex_weights)), 1e-4F));
        columns += patch.basis.cols();
    }
    Table sample(std::min(kSampledFrames, examples.training_count()), columns);
    Index first = 0;
    for (size_t i = 0; i < roots.size(); first += roots[i++].cols()) {
        const Table& coefficients = examples.patches[region.windows[i].patch].coefficients;
        sample.middleCols(first, roots[i].cols()) =
            product(spread_rows(coefficients, examples.training_count(), sample.rows()), roots[i]);
    }
    const Spectrum spectrum = principal_directions(sample, std::min(count, sample.rows()), random);

    RegionTargets targets{Table::Zero(count_of(examples.holdout.frames), spectrum.vectors.cols())};
    const float kept = spectrum.values.sum();
    if (kept <= 0) return targets;
    targets.scale = std::sqrt(kept);
    targets.omitted = std::max(0.0F, sample.squaredNorm() / static_cast<float>(sample.rows()) / kept - 1);
    first = 0;
    for (size_t i = 0; i < roots.size(); first += roots[i++].cols()) {
        const Table directions = product(roots[i], spectrum.vectors.middleRows(first, roots[i].cols())) / targets.scale;
        add_product(examples.patches[region.windows[i].patch].coefficients, directions, 1, targets.components);
    }
    return targets;
}

}  // namespace supple::learn
