#include "learn/morphs/groups.h"

#include <algorithm>
#include <map>

#include "base/parallel.h"
#include "learn/inputs/network_inputs.h"

namespace supple::learn {
namespace {

constexpr Index kLeadingMoves = 4;
// Only the controls that move a patch most are tried in pairs there, on its leading columns.
constexpr size_t kMostTried = 12;
constexpr Index kProbedColumns = 12;
// Of a large group, only so many members are paired with each of the others.
constexpr size_t kMostPaired = 6;
// How many times what chance would give is taken off a gain.
constexpr float kChanceMargin = 2;
// Of the error that is left, and of all that the terms explain.
constexpr float kLeastShareOfError = 2e-3F;
constexpr float kLeastShareOfAll = 1e-4F;

using Pair = std::vector<uint32_t>;

// The pairs that are not terms yet, and the patches on which to try each.
std::map<Pair, std::vector<uint32_t>> candidates(const Backfit& backfit, const std::vector<Term>& terms) {
    std::vector<std::vector<uint32_t>> reaching(backfit.patch_count());
    for (uint32_t control = 0; control < terms.size() && terms[control].controls.size() == 1; ++control) {
        for (const uint32_t patch : terms[control].patches) reaching[patch].push_back(control);
    }
    std::map<Pair, std::vector<uint32_t>> pairs;
    for (uint32_t patch = 0; patch < reaching.size(); ++patch) {
        std::vector<uint32_t>& controls = reaching[patch];
        std::ranges::stable_sort(controls, std::greater(),
                                 [&](uint32_t control) { return backfit.strength(terms[control], patch); });
        controls.resize(std::min(controls.size(), kMostTried));
        for (const uint32_t a : controls) {
            for (const uint32_t b : controls) {
                if (a < b) pairs[{a, b}].push_back(patch);
            }
        }
    }
    for (const Term& term : terms) pairs.erase(term.controls);
    return pairs;
}

// Fits to the two halves of the frames agree only by chance, unless the features matter.
float sure_gain(const Table& white, const TableView& left) {
    const Index half = left.rows() / 2;
    const auto probed = left.leftCols(std::min(kProbedColumns, left.cols()));
    const auto fit = [&](Index first) -> Table {
        return transposed_product(white.middleRows(first, half), probed.middleRows(first, half)) /
               static_cast<float>(half);
    };
    const auto frames = static_cast<float>(left.rows());
    const float chance = static_cast<float>(white.cols()) / frames * probed.squaredNorm() / frames;
    return std::max(0.0F, fit(0).cwiseProduct(fit(half)).sum() - kChanceMargin * chance);
}

Table side_by_side(const std::vector<Table>& tables) {
    Index count = 0;
    for (const Table& table : tables) count += table.cols();
    Table all(tables[0].rows(), count);
    count = 0;
    for (const Table& table : tables) {
        all.middleCols(count, table.cols()) = table;
        count += table.cols();
    }
    return all;
}

}  // namespace

RoughFeatures::RoughFeatures(const Examples& examples, const Backfit& backfit) {
    for (uint32_t control = 0; control < examples.controls.size(); ++control) {
        const Table inputs = gather_inputs(examples, {&control, 1}).standardised();
        Table moves = side_by_side({inputs, inputs.cwiseAbs2() / 2});
        moves.rowwise() -= moves.topRows(backfit.training_count()).colwise().mean().eval();
        const Spectrum spectrum =
            without_noise(leading_eigenvectors(second_moments(moves.topRows(backfit.training_count())), kLeadingMoves));
        leading_.push_back(backfit.whitened(product(moves, spectrum.vectors)));
    }
}

Table RoughFeatures::products(uint32_t a, uint32_t b) const {
    std::vector<Table> all;
    for (Index i = 0; i < leading_[a].cols(); ++i)
        all.emplace_back(leading_[a].col(i).asDiagonal() * leading_[b].leftCols(a == b ? i + 1 : leading_[b].cols()));
    return side_by_side(all);
}

Table RoughFeatures::of(const std::vector<uint32_t>& controls) const {
    std::vector<Table> all;
    for (size_t i = 0; i < controls.size(); ++i) {
        all.push_back(leading_[controls[i]]);
        for (size_t j = i - std::min(i, kMostPaired); j < i; ++j) all.push_back(products(controls[j], controls[i]));
    }
    if (controls.size() == 1) all.push_back(products(controls[0], controls[0]));
    return side_by_side(all);
}

std::vector<Pair> find_pairs(const Backfit& backfit, const RoughFeatures& features, const std::vector<Term>& terms,
                             size_t count) {
    const auto tried = candidates(backfit, terms);
    std::vector<std::pair<Pair, float>> gains;
    for (const auto& [pair, patches] : tried) gains.emplace_back(pair, 0);
    parallel_for(gains.size(), [&](size_t index) {
        auto& [pair, gain] = gains[index];
        const Table white = backfit.whitened(features.products(pair[0], pair[1]));
        for (const uint32_t patch : tried.at(pair)) gain += sure_gain(white, backfit.left(patch));
    });
    float explained = 0;
    for (const Term& term : terms) explained += term.morphs.squaredNorm();
    const float least = std::max(kLeastShareOfError * backfit.error().training, kLeastShareOfAll * explained);

    std::ranges::stable_sort(gains, std::greater(), &std::pair<Pair, float>::second);
    std::vector<Pair> pairs;
    for (const auto& [pair, gain] : gains) {
        if (gain > least && pairs.size() < count) pairs.push_back(pair);
    }
    return pairs;
}

}  // namespace supple::learn
