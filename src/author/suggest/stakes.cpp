#include "author/suggest/stakes.h"

#include <algorithm>

#include "base/parallel.h"
#include "measure/diagnosis/skin_regions.h"

namespace supple {
namespace {

using namespace diagnosis;

constexpr size_t kMostControls = 6;
constexpr float kLeastRange = 0.5F;
// Against a region's strongest control, and against the mean of those.
constexpr float kNegligible = 0.1F, kUnseen = 0.25F;

float range_of(const std::vector<Reading>& readings) {
    const auto furthest = [&](const Reading& from) {
        return std::ranges::max(readings, {}, [&](const Reading& to) { return distance(from, to); });
    };
    const Reading end = furthest(readings[0]);
    return std::max(distance(end, furthest(end)), kLeastRange);
}

}  // namespace

std::vector<Stake> find_stakes(const Probe& probe, const Readings& poses, const PoseCoverage& coverage) {
    const SkinRegions regions = find_skin_regions(probe.controls().rig());
    std::vector stakes(regions.list.size(), Stake{std::vector<std::pair<size_t, float>>(poses.size())});
    parallel_for(poses.size(), [&](size_t control) {
        const std::vector<float> response = probe.response_mm(control);
        const float range = range_of(poses[control]);
        for (size_t index = 0; index < stakes.size(); ++index) {
            const SkinRegion& region = regions.list[index];
            stakes[index].weights[control] = {
                control,
                static_cast<float>(region.mean_of(response) * static_cast<double>(region.vertices.size())) / range};
        }
    });
    float usual = 0;
    for (Stake& stake : stakes) {
        std::ranges::stable_sort(stake.weights, std::greater(), &std::pair<size_t, float>::second);
        stake.weights.resize(std::min(stake.weights.size(), kMostControls));
        const float strongest = stake.weights[0].second;
        std::erase_if(stake.weights, [&](const auto& weight) { return weight.second <= kNegligible * strongest; });
        usual += strongest / static_cast<float>(stakes.size());
    }
    std::erase_if(stakes, [](const Stake& stake) { return stake.weights.empty(); });
    for (const Uncovered& gap : coverage.inputs) {
        if (gap.share > 0) stakes.push_back({{{gap.controls[0], usual > 0 ? kUnseen * usual : 1}}});
    }
    return stakes;
}

}  // namespace supple
