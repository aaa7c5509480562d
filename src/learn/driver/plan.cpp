#include "learn/driver/plan.h"

#include <algorithm>
#include <numeric>

#include "learn/driver/lesson.h"

namespace supple::learn {
namespace {

// Error falls slowly with size, so a region's share grows a little less than its error.
constexpr float kClaimPower = 0.8F;
// More weights than the frames can pin down only learn the frames by heart.
constexpr float kMostBytesPerFrame = 16;
constexpr float kMostBytes = 60'000;
// Each layer costs the runtime a fixed delay, which a small network does not repay.
constexpr float kLeastBytesForThreeLayers = 4000;
constexpr int kMostSteps = 2500;

// A short clip is learned in fewer steps.
int step_count(const Examples& examples) {
    return static_cast<int>(std::clamp<Index>(2 * examples.training_count(), 800, kMostSteps));
}

}  // namespace

std::vector<Plan> plan_trials(const Examples& examples, const std::vector<Region>& regions) {
    std::vector<Plan> plans;
    plans.reserve(regions.size());
    for (const Region& region : regions) {
        const Index inputs = input_count(examples, region);
        plans.push_back({.inputs = inputs, .width = inputs > 0 ? 16 : 0, .depth = 2, .outputs = 24, .steps = 400});
    }
    return plans;
}

std::vector<Plan> plan_training(const Examples& examples, const std::vector<Region>& regions, const Column& errors,
                                size_t layer_bytes) {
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
        Plan plan = {.inputs = input_count(examples, regions[region]),
                     .depth = bytes < kLeastBytesForThreeLayers ? 2 : 3,
                     .steps = step_count(examples)};
        if (plan.inputs > 0) {
            plan.width = 8;
            for (Plan wider = plan; static_cast<float>(wider.layer_bytes()) <= bytes; wider.width += 4) plan = wider;
        }
        plan.outputs = std::clamp<Index>(3 * plan.width / 2, 16, 112);
        plans.push_back(plan);
    }
    return plans;
}

}  // namespace supple::learn
