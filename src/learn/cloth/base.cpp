#include "learn/cloth/base.h"

#include "learn/driver/lesson.h"

namespace supple::learn {
namespace {

constexpr Index kUsualSteps = 1000;
constexpr Index kUsualWidth = 12;

}  // namespace

BaseModel fit_base(const Job& job, const Teacher& teacher, Region piece, uint64_t index,
                   std::vector<Checkpoint>& curve) {
    const Examples& examples = job.examples;
    Random random = teacher.random(1 + index);
    const auto shapes = static_cast<Index>(job.options.key_poses.base_shapes);
    RegionTargets targets = find_targets(examples, piece, examples.importance(), shapes, random);
    const Lesson lesson = {gather_inputs(examples, piece.controls).standardised(), std::move(targets.components),
                           examples.training_count()};
    if (targets.scale == 0 || (lesson.inputs.cols() == 0 && examples.rest_is_exact)) {
        job.progress.advance(1);
        return {};
    }
    Network network(lesson.inputs.cols(), teacher.layers({kUsualWidth, kUsualWidth}), lesson.targets.cols(), random);
    curve = teacher.teach("piece " + std::to_string(index), network, lesson, teacher.schedule(kUsualSteps), random,
                          job.progress, 1);
    const float share = targets.scale * targets.scale / examples.importance().sum();
    for (Checkpoint& point : curve)
        point = {(point.training + targets.omitted) * share, (point.validation + targets.omitted) * share};
    return {std::move(piece), std::move(network), lesson.targets.topRows(lesson.training_count)};
}

ShippedNetwork ship_base(const Examples& examples, const BaseModel& base) {
    ShippedNetwork shipped;
    const Table features = ship_layers(examples, base.piece.controls, base.network, shipped);
    const Table combinations =
        solve(transposed_product(features, features), transposed_product(features, base.targets), 1e-3F);
    ship_latents(features, combinations, Column::Ones(combinations.cols()), shipped);
    return shipped;
}

Table base_shapes(const TableView& latents, const Subspace& patch) {
    // A latent too weak to fill a few of its levels gets no shape to magnify its rounding.
    constexpr float kRoundingVariance = 100;
    Table moments = transposed_product(latents, latents);
    moments.diagonal().array() += kRoundingVariance * static_cast<float>(latents.rows());
    return solve(moments, transposed_product(latents, patch.coefficients.topRows(latents.rows())), 1e-4F);
}

Table leftovers(const TableView& latents, const Subspace& patch, const std::vector<Index>& rows) {
    return patch.coefficients(rows, Eigen::all) - product(latents(rows, Eigen::all), base_shapes(latents, patch));
}

Table window_root(const Examples& examples, const Window& window) {
    return cholesky(
        weighted_metric(examples.patches[window.patch], window_weights(examples, window, examples.importance())),
        1e-4F);
}

}  // namespace supple::learn
