#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "learn/inputs/selection.h"
#include "learn/kinds/kind.h"
#include "learn/train.h"

namespace supple {
namespace {

using namespace learn;

void check_weights(const Rig& rig, const VertexWeights& weights, std::string_view what) {
    if (weights.empty()) return;
    const auto is_weight = [](float weight) { return weight >= 0 && std::isfinite(weight); };
    if (weights.size() == rig.rest.size() && std::ranges::all_of(weights, is_weight) && std::ranges::max(weights) > 0)
        return;
    throw Error("bad_mask", fmt::format("{} covers no vertex of the rig", what), "",
                fmt::format("Give a weight of 0 or more for each of its {} vertices, not all 0.", rig.rest.size()));
}

}  // namespace

void check_options(const Rig& rig, const TrainOptions& options) {
    find_kind(options.kind);
    check_patterns(rig, options.inputs.include);
    check_patterns(rig, options.inputs.exclude);
    check_weights(rig, options.mask, "the mask");
    check_weights(rig, options.importance, "the importance");
    for (size_t index = 0; index < options.regions.size(); ++index) {
        const RegionOptions& region = options.regions[index];
        check_patterns(rig, region.include);
        check_weights(rig, region.mask.empty() ? VertexWeights{0} : region.mask, fmt::format("region {}", index + 1));
    }
    if (options.narrow_shapes && options.kind != "default")
        throw Error("option_of_other_kind", "--shape-bits is for the default model alone", "", "Leave it out.");
    if (options.validation_share == 0 && (options.max_error || options.network.patience > 0)) {
        throw Error("no_validation_frames", "--max-error and --early-stopping need validation frames", "",
                    "Raise --validation-share above 0.");
    }
}

}  // namespace supple
