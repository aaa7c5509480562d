#include "runtime/levels.h"

#include <algorithm>
#include <cmath>

namespace supple::runtime {
namespace {

using format::LayerKind;

constexpr float kMost = 32768, kAlways = INFINITY;
// How many root mean squares a value's trained range is taken to be.
constexpr float kSigmas = 4;
// What each level may cost, between the strongest region alone and the whole.
constexpr float kCostShares[kLevels] = {1, 0.7F, 0.35F, 0.04F};
// Rough times, as numbers of weights that could be summed instead.
constexpr float kVertexCost = 40, kStepCost = 1500;
// A region goes as a whole, and so is missed less than a shape of its strongest patch, which would leave a seam.
constexpr float kRegionShare = 0.5F;

struct Size {
    float typical, peak;
};

Size between(float low, float high) {
    const float peak = std::min(kMost, std::max(std::abs(low), std::abs(high)) + 1);
    return {peak / kSigmas, peak};
}

// A strength is a length: a level leaves out all that is weaker than its tolerance.
class Judge {
public:
    explicit Judge(supple_model& part) : part_(part), file_(part.file), plan_(part.plan) {}

    bool run() {
        const Allocator& allocator = part_.allocator;
        if (!sizes_.make(allocator, part_.extents.values) || !needs_.make(allocator, part_.extents.values) ||
            !columns_.make(allocator, part_.extents.columns) || !strengths_.make(allocator, plan_.peaks.size()) ||
            !regions_.make(allocator, file_.patches.size())) {
            return false;
        }
        size_inputs();
        for (size_t layer = 0; layer < file_.layers.size(); ++layer) size_outputs(layer);
        for (size_t patch = 0; patch < file_.patches.size(); ++patch) weigh_shapes(patch);
        for (size_t patch = 0; patch < file_.patches.size(); ++patch) ask_for_values(patch);
        for (size_t layer = file_.layers.size(); layer-- > 0;) pass_needs_back(layer);
        choose_tolerances();
        return true;
    }

private:
    void size_inputs() const {
        Size* size = sizes_.data();
        *size++ = {format::kConstantValue, format::kConstantValue};
        for (const format::Input& input : file_.inputs) *size++ = between(input.low, input.high);
        for (const format::Gauge& gauge : file_.gauges) *size++ = between(gauge.low, gauge.high);
        // A restored state may hold any place.
        for (const format::Mode& mode : file_.modes) *size++ = {between(mode.low, mode.high).typical, kMost};
        std::fill_n(size, file_.modes.size(), between(0, kMost));
    }

    void size_outputs(size_t index) const {
        const format::Layer& layer = file_.layers[index];
        const size_t count = format::output_count(layer);
        Size* outputs = sizes_.data() + plan_.layers[index].first_output;
        const float* constants = file_.constants.data() + layer.first_constant;
        Size* read = layer.kind == LayerKind::kCopy ? outputs : columns_.data();
        for_each_column(file_, layer.product, [&](size_t column, size_t value) { read[column] = sizes_[value]; });
        for (size_t row = 0; row < count && layer.kind != LayerKind::kCopy; ++row) {
            if (layer.kind == LayerKind::kLinear) {
                outputs[row] = size_of_sum(layer_matrix(part_, index), row, constants[row]);
            } else if (layer.kind == LayerKind::kClamped) {
                outputs[row] = between(constants[count + row], constants[2 * count + row]);
            } else if (layer.kind == LayerKind::kGated) {
                outputs[row] = {kMost / 2 / kSigmas, kMost};
            } else {
                outputs[row] = {format::kConstantValue / std::sqrt(static_cast<float>(count)),
                                1.5F * format::kConstantValue};
            }
        }
    }

    Size size_of_sum(const Matrix& matrix, size_t row, float scale) const {
        float squares = 0, peak = 0;
        for (size_t column = 0; column < matrix.columns; ++column) {
            const auto weight = static_cast<float>(std::abs(matrix.at(row, column)));
            squares += weight * weight * columns_[column].typical * columns_[column].typical;
            peak += weight * columns_[column].peak;
        }
        peak = std::min(kMost, 1.001F * peak * std::abs(scale) + 1);
        return {std::min(std::sqrt(squares) * std::abs(scale), peak / kSigmas), peak};
    }

    float& region_of(size_t patch) const { return regions_[file_.patches[patch].region % regions_.size()]; }

    std::span<float> strengths_of(size_t patch) const {
        return {strengths_.data() + plan_.patches[patch].first_shown, plan_.patches[patch].columns[0]};
    }

    void weigh_shapes(size_t patch) const {
        const Matrix matrix = patch_matrix(part_, patch);
        for_each_column(file_, file_.patches[patch].product, [&](size_t column, size_t value) {
            int64_t squares = 0;
            for (size_t row = 0; row < matrix.rows; ++row) {
                const int64_t weight = matrix.at(row, column);
                squares += weight * weight;
            }
            const float length = std::sqrt(3 * static_cast<float>(squares) / static_cast<float>(matrix.rows));
            const float strength = length * sizes_[value].typical * std::abs(file_.patches[patch].scale);
            strengths_of(patch)[column] = strength;
            region_of(patch) = std::max(region_of(patch), kRegionShare * strength);
            plan_.peaks[plan_.patches[patch].first_shown + column] = static_cast<uint16_t>(sizes_[value].peak);
        });
    }

    // Only a patch's last columns can be left out, and only as they are stored: in twos, or narrow ones in fours.
    void ask_for_values(size_t patch) const {
        const std::span<float> strengths = strengths_of(patch);
        const size_t wide = strengths.size() - plan_.patches[patch].narrow;
        float strength = 0;
        for (size_t end = strengths.size(); end > 0;) {
            const size_t first = end > wide ? end - 4 : (end - 1) / 2 * 2;
            const std::span<float> stored = strengths.subspan(first, end - first);
            strength = std::max(strength, std::ranges::max(stored));
            std::ranges::fill(stored, first == 0 ? region_of(patch) : std::min(region_of(patch), strength));
            end = first;
        }
        for_each_column(file_, file_.patches[patch].product, [&](size_t column, size_t value) {
            needs_[value] = std::max(needs_[value], strengths[column]);
        });
    }

    std::span<float> needs_of(size_t layer) const {
        return {needs_.data() + plan_.layers[layer].first_output, format::output_count(file_.layers[layer])};
    }

    void pass_needs_back(size_t index) const {
        const format::Layer& layer = file_.layers[index];
        const bool is_step = index < first_driver_layer(file_);
        float need = is_step || layer.kind == LayerKind::kNearest ? kAlways : 0;
        const std::span<float> needs = needs_of(index);
        for (size_t row = needs.size(); row-- > 0;) needs[row] = need = std::max(need, needs[row]);
        if (layer.kind == LayerKind::kGated) std::ranges::fill(needs, need);
        for_each_column(file_, layer.product,
                        [&](size_t, size_t value) { needs_[value] = std::max(needs_[value], need); });
    }

    // Fills in the level, and returns what it costs.
    float keep(size_t level, float tolerance) const {
        const auto count_kept = [&](std::span<const float> falling) {
            return static_cast<uint32_t>(
                std::ranges::partition_point(falling, [&](float strength) { return strength >= tolerance; }) -
                falling.begin());
        };
        float cost = 0;
        for (size_t index = 0; index < file_.layers.size(); ++index) {
            LayerPlan& layer = plan_.layers[index];
            layer.rows[level] = count_kept(needs_of(index)) * (file_.layers[index].kind == LayerKind::kGated ? 2 : 1);
            if (layer.rows[level] == 0) continue;
            cost += kStepCost + static_cast<float>(layer.rows[level] + 8) * static_cast<float>(layer.columns);
        }
        plan_.moved[level] = static_cast<uint32_t>(file_.copies.size());
        for (size_t index = 0; index < file_.patches.size(); ++index) {
            const uint32_t columns = plan_.patches[index].columns[level] = count_kept(strengths_of(index));
            if (columns == 0) continue;
            plan_.moved[level] += file_.patches[index].product.rows / 3;
            const auto rows = static_cast<float>(file_.patches[index].product.rows);
            cost += kStepCost + rows * (kVertexCost / 3 + static_cast<float>(columns));
        }
        return cost;
    }

    void choose_tolerances() const {
        const float strongest = regions_.size() > 0 ? std::ranges::max(regions_) : 0;
        const float least = keep(SUPPLE_LOWEST_LEVEL, strongest), whole = keep(0, 0);
        for (size_t level = 1; level < kLevels; ++level) {
            float low = 1e-5F, high = 1;
            for (int round = 0; round < 12; ++round) {
                const float middle = std::sqrt(low * high);
                (keep(level, middle * strongest) <= least + kCostShares[level] * (whole - least) ? high : low) = middle;
            }
            keep(level, high * strongest);
            plan_.tolerances[level] = high * strongest / kRegionShare;
        }
    }

    supple_model& part_;
    const Sections& file_;
    Plan& plan_;
    List<Size> sizes_, columns_;  // of each value, and of those that one layer reads
    List<float> needs_;           // for each value, the strength of the strongest shape that depends on it
    List<float> strengths_;       // for each shown value
    List<float> regions_;
};

}  // namespace

bool choose_levels(supple_model& part) { return Judge(part).run(); }

}  // namespace supple::runtime
