#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "learn/inputs/selection.h"
#include "learn/kinds/kind.h"
#include "learn/train.h"
#include "scene/names.h"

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

void check_morph_inputs(const Rig& rig, const MorphOptions& options) {
    for (const MorphInputs& inputs : options.masks) {
        check_patterns(rig, inputs.names);
        check_weights(rig, inputs.mask.empty() ? VertexWeights{0} : inputs.mask,
                      "the mask of " + quote_list(inputs.names));
    }
    if (!options.groups) return;
    for (const MorphInputs& group : *options.groups) {
        check_patterns(rig, group.names);
        check_weights(rig, group.mask, "the mask of the group " + quote_list(group.names));
        const auto is_member = [&](const auto& input) { return is_named(input.name, group.names); };
        if (std::ranges::count_if(rig.bones, is_member) + std::ranges::count_if(rig.curves, is_member) >= 2) continue;
        throw Error("bad_group", fmt::format("the group {} has only one member", quote_list(group.names)), "",
                    "Name two or more bones or curves, such as --group thigh_l,calf_l.");
    }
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
    check_morph_inputs(rig, options.morphs);
    if (options.physics.wind != PhysicsOptions().wind) check_patterns(rig, options.physics.wind);
    if (options.physics.colliders) check_patterns(rig, *options.physics.colliders);
    if (options.validation_share == 0 && (options.max_error || options.network.patience > 0)) {
        throw Error("no_validation_frames", "--max-error and --early-stopping need validation frames", "",
                    "Raise --validation-share above 0.");
    }
}

}  // namespace supple
