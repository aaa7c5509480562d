#include "learn/driver/plan.h"

#include <algorithm>
#include <numeric>

#include "learn/driver/lesson.h"

namespace supple::learn {
namespace {

// Error falls slowly with size, so a region's share grows a little less than its error.
constexpr float kClaimPower = 0.8F;
// More weights than the frames can pin down only learn the frames by heart.
constexpr float kMostBytesPerFrame = 48;
constexpr float kMostBytes = 60'000;
// Each layer costs the runtime a fixed delay, which a small network does not repay.
constexpr float kLeastBytesForThreeLayers = 4000;
constexpr Index kMostSteps = 2500;

// A short clip is learned in fewer steps.
Index step_count(const Examples& examples) { return std::clamp<Index>(4 * examples.training_count(), 800, kMostSteps); }

std::vector<Index> widest_layers(Index inputs, float bytes) {
    const size_t depth = bytes < kLeastBytesForThreeLayers ? 2 : 3;
    Index width = 8;
    while (static_cast<float>(Plan{inputs, std::vector(depth, width + 4)}.layer_bytes()) <= bytes) width += 4;
    std::vector<Index> widths(depth, width);
    return widths;
}

}  // namespace

Index Plan::layer_bytes() const {
    Index bytes = 0;
    Index features = inputs;
    for (const Index width : widths) {
        bytes += width * (2 * features + 16);
        features += width;
    }
    return bytes;
}

size_t Plan::work() const {
    const Index features = std::reduce(widths.begin(), widths.end(), 1 + inputs);
    return (layer_bytes() + features * outputs) * schedule.steps;
}

std::vector<Plan> plan_trials(const Examples& examples, const std::vector<Region>& regions) {
    std::vector<Plan> plans;
    plans.reserve(regions.size());
    for (const Region& region : regions)
        plans.push_back({input_count(examples, region.controls), {16, 16}, 24, {.steps = 400}});
    return plans;
}

std::vector<Plan> plan_training(const Examples& examples, const std::vector<Region>& regions, const Column& errors,
                                size_t layer_bytes, const Teacher& teacher) {
    const Column weighted = examples.importance().cwiseProduct(errors);
    std::vector<float> claims;
    for (const Region& region : regions) {
        float error = 0;
        for (const Window& window : region.windows) error += window_weights(examples, window, weighted).sum();
        claims.push_back(region.controls.empty() ? 0 : std::pow(error, kClaimPower));
    }
    const float total = std::max(std::accumulate(claims.begin(), claims.end(), 0.0F), 1e-20F);
    const float most = std::min(kMostBytes, kMostBytesPerFrame * static_cast<float>(examples.training_count()));

    std::vector<Plan> plans;
    for (size_t region = 0; region < regions.size(); ++region) {
        const float bytes = std::min(most, static_cast<float>(layer_bytes) * claims[region] / total);
        const Index inputs = input_count(examples, regions[region].controls);
        const std::vector<Index> widths = teacher.layers(widest_layers(inputs, bytes));
        plans.push_back({inputs, widths, std::clamp<Index>(3 * std::ranges::max(widths) / 2, 16, 112),
                         teacher.schedule(step_count(examples))});
    }
    return plans;
}

}  // namespace supple::learn
