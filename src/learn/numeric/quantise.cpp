#include "learn/numeric/quantise.h"

namespace supple::learn {
namespace {

constexpr float kHighestLevel = 127;
// The runtime sums levels times 16-bit values in 32 bits. This leaves room for the rounding to add up.
constexpr float kHighestLevelSum = 60000;

Column choose_scales(const TableView& weights, float highest_level) {
    Column scales = Column::Constant(weights.cols(), 1e-30F);
    for (Index output = 0; output < weights.cols() && weights.rows() > 0; ++output) {
        const Column sizes = weights.col(output).cwiseAbs();
        scales[output] = std::max({scales[output], sizes.maxCoeff() / highest_level, sizes.sum() / kHighestLevelSum});
    }
    return scales;
}

Table nearest_levels(const TableView& levels) { return levels.array().round().min(kHighestLevel).max(-kHighestLevel); }

}  // namespace

Quantised round_to_nearest(const TableView& weights) {
    const Column scales = choose_scales(weights, kHighestLevel);
    return {nearest_levels(weights * scales.cwiseInverse().asDiagonal()).cast<int8_t>(), scales};
}

Quantised round_with_feedback(const TableView& weights, const TableView& input_moments) {
    const Column scales = choose_scales(weights, kHighestLevel - 3);
    // The last input first, since earlier ones are the better stand-ins. In the Cholesky factor's basis, the errors of
    // the inputs after this one are known, and it can cancel what they add along its own direction.
    const Table lower = cholesky(input_moments, 1e-3F);
    const Table wanted = (weights * scales.cwiseInverse().asDiagonal()).transpose();
    Table levels(wanted.rows(), wanted.cols());
    Table errors(wanted.rows(), wanted.cols());
    for (Index input = wanted.cols(); input-- > 0;) {
        const Index later = wanted.cols() - input - 1;
        const Column feedback = errors.rightCols(later) * lower.col(input).tail(later) / lower(input, input);
        levels.col(input) = nearest_levels(wanted.col(input) + feedback);
        errors.col(input) = wanted.col(input) - levels.col(input);
    }
    return {levels.transpose().cast<int8_t>(), scales};
}

}  // namespace supple::learn
