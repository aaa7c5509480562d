#include "learn/physics/modes.h"

#include <algorithm>

#include "base/parallel.h"

namespace supple::learn {
namespace {

constexpr Index kMostSampledFrames = 3000, kMostSampledNumbers = 32 << 20;
// In thousandths of the mesh's size: a vertex that moves less, and stands no further off, follows the skinning.
constexpr float kPinnedSpread = 0.01F, kPinnedOffset = 0.25F;
// Of the strongest mode's variance.
constexpr float kFaintestMode = 1e-6F;
// How much the steps count beside the deltas.
constexpr float kStepShare = 0.5F;

Column row_weights(const Examples& examples) {
    const Column importance = examples.importance();
    return per_coordinate(importance / importance.sum());
}

// From a row for each shape of each patch to three for each vertex.
Table on_vertices(const Examples& examples, const TableView& coefficients) {
    Table shapes = Table::Zero(3 * count_of(examples.patch_of), coefficients.cols());
    Index first = 0;
    for (const Subspace& patch : examples.patches) {
        shapes(rows_of(patch.vertices), Eigen::all) =
            product(patch.basis, coefficients.middleRows(first, patch.basis.cols()));
        first += patch.basis.cols();
    }
    return shapes;
}

// Each frame's deltas times each of the `readers`, with a column for each frame.
Table read_frames(const Examples& examples, const Footage& footage, const Table& readers) {
    Table read = Table::Zero(footage.frame_count(), readers.cols());
    for (const Subspace& patch : examples.patches) {
        const Table own = readers(rows_of(patch.vertices), Eigen::all);
        add_product(patch.coefficients, transposed_product(patch.basis, own), 1, read);
    }
    return read(footage.rows, Eigen::all).transpose();
}

}  // namespace

std::vector<Index> rows_of(std::span<const uint32_t> vertices) {
    std::vector<Index> rows;
    for (const Index vertex : vertices) rows.insert(rows.end(), {3 * vertex, 3 * vertex + 1, 3 * vertex + 2});
    return rows;
}

Modes outline_motion(const Examples& examples, const Footage& footage, Index count, Random& random) {
    Index width = 0;
    for (const Subspace& patch : examples.patches) width += patch.basis.cols();
    std::vector<Index> rows, rows_before;
    for (const Index frame : footage.sample(std::clamp(kMostSampledNumbers / width, count, kMostSampledFrames))) {
        rows.push_back(footage.rows[frame]);
        rows_before.push_back(footage.rows[frame - 1]);
    }
    Table sample(2 * count_of(rows), width);
    auto deltas = sample.topRows(count_of(rows)), steps = sample.bottomRows(count_of(rows));
    Index first = 0;
    for (const Subspace& patch : examples.patches) {
        deltas.middleCols(first, patch.basis.cols()) = patch.coefficients(rows, Eigen::all);
        steps.middleCols(first, patch.basis.cols()) = patch.coefficients(rows_before, Eigen::all);
        first += patch.basis.cols();
    }
    steps -= deltas;
    const Column mean = deltas.colwise().mean();
    deltas.rowwise() -= mean.transpose();
    // Quick, slight motion would otherwise get no modes.
    steps *= kStepShare * deltas.norm() / std::max(steps.norm(), 1e-20F);
    const Spectrum spectrum = principal_directions(sample, std::min({count, width, sample.rows()}), random);

    Modes outline = {on_vertices(examples, mean),
                     on_vertices(examples, spectrum.vectors * (2 * spectrum.values).cwiseSqrt().asDiagonal())};
    const Column spreads = vertex_spreads(outline);
    const float still = std::min(kPinnedSpread, 0.01F * spreads.maxCoeff());
    for (Index vertex = 0; vertex < spreads.size(); ++vertex) {
        if (spreads[vertex] > still || outline.mean.segment<3>(3 * vertex).norm() > kPinnedOffset) continue;
        outline.mean.segment<3>(3 * vertex).setZero();
        outline.shapes.middleRows<3>(3 * vertex).setZero();
    }
    return outline;
}

Column vertex_spreads(const Modes& outline) {
    const Column squares = outline.shapes.rowwise().squaredNorm();
    return squares.reshaped(3, squares.size() / 3).colwise().sum().cwiseSqrt();
}

Modes find_modes(const Examples& examples, const Modes& outline, const Mirror* mirror, Index count) {
    Modes both = outline;
    if (mirror != nullptr) {
        both.mean = (outline.mean + mirror->flipped(outline.mean)) / 2;
        both.shapes.resize(Eigen::NoChange, 2 * outline.shapes.cols() + 1);
        both.shapes << outline.shapes, mirror->flipped(outline.shapes), std::sqrt(2.0F) * (outline.mean - both.mean);
        const Column is_free = per_coordinate((vertex_spreads(outline).array() > 0).cast<float>());
        both.mean = (is_free.array() > 0).select(both.mean, outline.mean);
        both.shapes = is_free.asDiagonal() * both.shapes;
    }
    const Table weighted = row_weights(examples).asDiagonal() * both.shapes;
    const Spectrum spectrum = leading_eigenvectors(transposed_product(weighted, both.shapes), count);
    const Index kept = spectrum.count_above(kFaintestMode * spectrum.values[0]);
    const Column shrink = spectrum.values.head(kept).cwiseSqrt().cwiseInverse();
    return {both.mean, product(both.shapes, spectrum.vectors.leftCols(kept) * shrink.asDiagonal())};
}

Table find_places(const Examples& examples, const Footage& footage, const Modes& modes, const Mirror* mirror) {
    const Table readers = row_weights(examples).asDiagonal() * modes.shapes;
    const Index frames = footage.frame_count();
    Table places(readers.cols(), mirror != nullptr ? 2 * frames : frames);
    parallel_for(mirror != nullptr ? 2 : 1, [&](size_t side) {
        places.middleCols(static_cast<Index>(side) * frames, frames) =
            read_frames(examples, footage, side == 0 ? readers : mirror->flipped(readers));
    });
    return places.colwise() + places_at_rest(examples, modes);
}

Column places_at_rest(const Examples& examples, const Modes& modes) {
    return -transposed_product(modes.shapes, row_weights(examples).cwiseProduct(modes.mean));
}

}  // namespace supple::learn
