// The one part of diagnosis that looks inside a model: no probe shows where a single direction of an input stops.
#include <fmt/core.h>

#include <algorithm>

#include "measure/diagnosis/coverage.h"
#include "runtime/kernels.h"

namespace supple::diagnosis {
namespace {

// The rig's, which the player has found to be there.
size_t control_of(const Controls& controls, const runtime::Model& model, const format::Source& source) {
    const bool is_curve = source.kind == format::SourceKind::kCurve;
    const std::string_view name = is_curve ? model.curve_name(source.index) : model.bone_name(source.index);
    size_t control = is_curve ? controls.rig().bones.size() : 0;
    while (controls.name(control) != name) ++control;
    return control;
}

// As a share of the input's range; not above 0 within it.
float excess_of(const format::Input& input, const runtime::Reading& reading) {
    float value = 0;
    for (size_t axis = 0; axis < 3; ++axis) value += input.direction[axis] * reading[axis];
    const float low = input.low, high = input.high;
    return (std::max(low - value, value - high) - 1) / std::max(high - low, 1.0F);
}

}  // namespace

Excesses excesses_over_ranges(const Controls& controls, const Player& player, std::span<const Pose> poses) {
    Excesses excesses(controls.count(), std::vector<Excess>(poses.size()));
    for (const supple_model* part = player.model().get(); part != nullptr; part = part->next_part) {
        const std::span<const format::Source> sources = part->file.sources;
        std::vector<size_t> owners;
        for (const format::Source& source : sources) owners.push_back(control_of(controls, player.model(), source));
        std::vector<runtime::Reading> readings(sources.size());
        for (size_t index = 0; index < poses.size(); ++index) {
            const Pose pose = player.to_model(poses[index]);
            supple_pose view = view_of(pose);
            view.matrix_stride = sizeof(SkinningMatrix);
            runtime::best_kernels().read_sources(sources, view, readings.data());
            const format::Input* input = part->file.inputs.data();
            for (size_t source = 0; source < sources.size(); ++source) {
                float& size = excesses[owners[source]][index].size;
                for (uint32_t count = 0; count < sources[source].input_count; ++count) {
                    size = std::max(size, excess_of(*input++, readings[source]));
                }
            }
        }
    }
    for (std::vector<Excess>& control : excesses) {
        for (Excess& excess : control) {
            if (excess.size > 0)
                excess.text = fmt::format("{:.0f}% past its trained range", std::ceil(100 * excess.size));
        }
    }
    return excesses;
}

}  // namespace supple::diagnosis
