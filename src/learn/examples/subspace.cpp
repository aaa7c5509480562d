#include "learn/examples/subspace.h"

#include <algorithm>

#include "base/parallel.h"

namespace supple::learn {
namespace {

constexpr Index kMostShapes = 112;
// More frames than this hardly change a patch's few leading shapes.
constexpr size_t kCovarianceFrames = 2500;
// Shapes that move a patch by less than this share of the whole mesh's typical delta are dropped.
constexpr float kFaintestShare = 1e-3F;
// In thousandths of the mesh's size: the rounding of a cache in single precision.
constexpr float kRoundingNoise = 2e-4F;

constexpr size_t kChunkBytes = size_t{24} << 20;
constexpr size_t kCovarianceBytes = size_t{1} << 30;
constexpr size_t kCoefficientBytes = size_t{2} << 30;

// Calls visit(patch, first, deltas) for runs of `frames`, in order, where `deltas` has a column for each frame.
template <class Visit>
void stream(DeltaSource& source, std::span<const size_t> frames, std::span<const Subspace> patches, float unit,
            Progress& progress, Visit visit) {
    std::vector<Index> starts = {0};
    for (const Subspace& patch : patches) starts.push_back(starts.back() + 3 * count_of(patch.vertices));
    const size_t chunk = std::clamp<size_t>(kChunkBytes / (sizeof(float) * starts.back()), 64, 256);
    Table deltas(starts.back(), static_cast<Index>(std::min(chunk, frames.size())));

    for (size_t first = 0; first < frames.size(); first += chunk) {
        const size_t count = std::min(chunk, frames.size() - first);
        source.read(frames.subspan(first, count), [&](size_t i, std::span<const Point> read) {
            auto* to = reinterpret_cast<Point*>(deltas.col(static_cast<Index>(i)).data());
            for (const Subspace& patch : patches) {
                for (const uint32_t vertex : patch.vertices) *to++ = read[vertex] * (1 / unit);
            }
        });
        parallel_for(patches.size(), [&](size_t patch) {
            visit(patch, static_cast<Index>(first),
                  deltas.block(starts[patch], 0, starts[patch + 1] - starts[patch], static_cast<Index>(count)));
        });
        progress.advance(count);
    }
}

// As many leading patches as have room for their covariances.
size_t batch_size(std::span<const Subspace> patches) {
    size_t count = 0;
    for (size_t bytes = 0; count < patches.size() && bytes < kCovarianceBytes; ++count) {
        bytes += sizeof(float) * 9 * patches[count].vertices.size() * patches[count].vertices.size();
    }
    return count;
}

// Sets each patch's basis, and returns each shape's mean squared delta a vertex.
std::vector<Column> find_bases(DeltaSource& source, std::span<const size_t> frames, std::span<Subspace> patches,
                               float unit, Progress& progress) {
    std::vector<Column> strengths;
    while (!patches.empty()) {
        const std::span<Subspace> batch = patches.first(batch_size(patches));
        patches = patches.subspan(batch.size());
        std::vector<Table> covariances;
        for (const Subspace& patch : batch) {
            covariances.emplace_back(Table::Zero(3 * count_of(patch.vertices), 3 * count_of(patch.vertices)));
        }
        progress.begin("Finding shapes", frames.size() + batch.size());
        stream(source, frames, batch, unit, progress,
               [&](size_t patch, Index, const TableView& deltas) { add_outer_products(deltas, covariances[patch]); });
        const size_t done = strengths.size();
        strengths.resize(done + batch.size());
        parallel_for(batch.size(), [&](size_t patch) {
            Spectrum spectrum = leading_eigenvectors(std::move(covariances[patch]), kMostShapes);
            strengths[done + patch] =
                spectrum.values / static_cast<float>(frames.size() * batch[patch].vertices.size());
            batch[patch].basis = std::move(spectrum.vectors);
            progress.advance(1);
        });
    }
    return strengths;
}

float faintest_strength(const std::vector<Column>& strengths, size_t frame_count) {
    std::vector<float> all;
    float mean = 0;
    for (const Column& patch : strengths) {
        all.insert(all.end(), patch.begin(), patch.end());
        mean += patch.sum() / static_cast<float>(strengths.size());
    }
    const float faintest = std::max(mean * kFaintestShare * kFaintestShare, kRoundingNoise * kRoundingNoise);
    const size_t room = std::max(kCoefficientBytes / (sizeof(float) * frame_count), 8 * strengths.size());
    if (all.size() <= room) return faintest;
    std::ranges::sort(all, std::greater());
    return std::max(faintest, all[room]);
}

}  // namespace

std::vector<Subspace> extract_subspaces(DeltaSource& source, const Patches& patches, const Holdout& holdout, float unit,
                                        Progress& progress) {
    std::vector<Subspace> subspaces;
    for (const std::vector<uint32_t>& vertices : patches) subspaces.push_back({vertices});

    const auto training_count = static_cast<size_t>(holdout.training_count());
    std::vector<size_t> sample(std::min(training_count, kCovarianceFrames));
    for (size_t i = 0; i < sample.size(); ++i) sample[i] = holdout.frames[i * training_count / sample.size()];
    std::ranges::sort(sample);
    const std::vector<Column> strengths = find_bases(source, sample, subspaces, unit, progress);

    const float faintest = faintest_strength(strengths, holdout.frames.size());
    for (size_t patch = 0; patch < subspaces.size(); ++patch) {
        Subspace& subspace = subspaces[patch];
        subspace.basis.conservativeResize(Eigen::NoChange, (strengths[patch].array() > faintest).count());
        subspace.coefficients.resize(count_of(holdout.frames), subspace.basis.cols());
    }
    progress.begin("Reading the deltas", holdout.frames.size());
    stream(source, holdout.frames, subspaces, unit, progress, [&](size_t patch, Index first, const TableView& deltas) {
        Subspace& subspace = subspaces[patch];
        add_transposed_product(deltas, subspace.basis, 0, subspace.coefficients.middleRows(first, deltas.cols()));
    });
    return subspaces;
}

Subspace scaled(const Subspace& patch, const Column& factors, Index training_count) {
    if (factors.isOnes() || patch.basis.cols() == 0) return patch;
    const Table shapes = per_coordinate(factors).asDiagonal() * patch.basis;
    const Table sized = product(shapes, cholesky(second_moments(patch.coefficients.topRows(training_count)), 1e-6F));
    const Spectrum spectrum = leading_eigenvectors(transposed_product(sized, sized), sized.cols());
    Table basis = product(sized, spectrum.vectors.leftCols(spectrum.count_above(spectrum.values[0] * 1e-7F)));
    if (basis.cols() > 0) basis = product(basis, whitening(transposed_product(basis, basis), 1e-6F));
    Table coefficients = product(patch.coefficients, transposed_product(shapes, basis));
    return {patch.vertices, std::move(basis), std::move(coefficients)};
}

Column per_coordinate(const Column& per_vertex) { return per_vertex.transpose().replicate(3, 1).reshaped(); }

Table weighted_metric(const Subspace& patch, const Column& vertex_weights) {
    return transposed_product(per_coordinate(vertex_weights).asDiagonal() * patch.basis, patch.basis);
}

}  // namespace supple::learn
