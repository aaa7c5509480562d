#include "learn/morphs/backfit.h"

#include <algorithm>

namespace supple::learn {

Backfit::Backfit(WeightedDeltas deltas, Index training_count)
    : left_(std::move(deltas)), training_count_(training_count) {
    for (auto column : left_.table.colwise()) column.array() -= column.head(training_count).mean();
}

template <class Visit>
void Backfit::for_each_run(const std::vector<uint32_t>& patches, Visit visit) const {
    for (size_t first = 0, end = 1; first < patches.size(); first = end++) {
        while (end < patches.size() && patches[end] == patches[end - 1] + 1) ++end;
        const Index start = left_.starts[patches[first]];
        visit(start, left_.starts[patches[end - 1] + 1] - start);
    }
}

Table Backfit::whitened(const Table& features) const {
    const Table centred = features.rowwise() - features.topRows(training_count_).colwise().mean();
    return product(centred, whitening(second_moments(centred.topRows(training_count_)), 1e-4F));
}

void Backfit::refit(Term& term, const Table& features, Index count) {
    const Index columns = left_.table.cols();
    if (term.weights.rows() == 0) {
        term.weights.resize(features.rows(), 0);
        term.morphs.resize(0, columns);
    }
    const Table white = whitened(features);
    const auto training = white.topRows(training_count_);
    Table fit = product(transposed_product(training, term.weights.topRows(training_count_)), term.morphs);
    for_each_run(term.patches, [&](Index first, Index width) {
        add_transposed_product(training, left_.table.block(0, first, training_count_, width), 1,
                               fit.middleCols(first, width));
    });
    fit /= static_cast<float>(training_count_);
    const Table best = without_noise(leading_eigenvectors(product_transposed(fit, fit), count)).vectors;

    // The old term goes back and the new one comes out, in one pass.
    Table weights(features.rows(), term.weights.cols() + best.cols());
    Table morphs(weights.cols(), columns);
    weights.leftCols(term.weights.cols()) = term.weights;
    morphs.topRows(term.morphs.rows()) = term.morphs;
    weights.rightCols(best.cols()) = term.weights = product(white, best);
    term.morphs = transposed_product(best, fit);
    morphs.bottomRows(best.cols()) = -term.morphs;
    for_each_run(term.patches, [&](Index first, Index width) {
        add_product(weights, morphs.middleCols(first, width), 1, left_.table.middleCols(first, width));
    });
}

void Backfit::narrow(Term& term, std::vector<uint32_t> patches) {
    std::vector<uint32_t> gone;
    std::ranges::set_difference(term.patches, patches, std::back_inserter(gone));
    for_each_run(gone, [&](Index first, Index width) {
        add_product(term.weights, term.morphs.middleCols(first, width), 1, left_.table.middleCols(first, width));
        term.morphs.middleCols(first, width).setZero();
    });
    term.patches = std::move(patches);
}

Table Backfit::wanted(const Term& term) const {
    const Column sizes = term.morphs.rowwise().norm().cwiseMax(1e-20F);
    const Table directions = sizes.cwiseInverse().asDiagonal() * term.morphs;
    Table along = term.weights * sizes.asDiagonal();
    for_each_run(term.patches, [&](Index first, Index width) {
        add_product_transposed(left_.table.middleCols(first, width), directions.middleCols(first, width), 1, along);
    });
    return along;
}

float Backfit::strength(const Term& term, uint32_t patch) const {
    return term.morphs.middleCols(left_.starts[patch], left_.starts[patch + 1] - left_.starts[patch]).squaredNorm();
}

TableView Backfit::left(uint32_t patch) const {
    return left_.table.block(0, left_.starts[patch], training_count_, left_.starts[patch + 1] - left_.starts[patch]);
}

Checkpoint Backfit::error() const {
    const Checkpoint kept = mean_squares(left_.table, training_count_);
    return {kept.training + left_.omitted.training, kept.validation + left_.omitted.validation};
}

}  // namespace supple::learn
