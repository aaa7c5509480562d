#include "runtime/validate.h"

#include <algorithm>
#include <cmath>

#include "runtime/key_weights.h"
#include "runtime/senses.h"

namespace supple::runtime {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;

// Far above any trained value, and small enough that nothing computed from it overflows.
bool is_moderate(float number) { return std::abs(number) <= 1e9F; }

bool needs_later_runtime(const Sections& file) {
    const format::Info& info = file.info[0];
    return info.stage > SUPPLE_STAGE_SURFACE || info.skinning > SUPPLE_SKINNING_BLENDED ||
           any_of(file.sources, [](const auto& source) { return source.kind >= format::SourceKind::kCount; }) ||
           any_of(file.layers, [](const auto& layer) { return layer.kind >= format::LayerKind::kCount; });
}

bool has_sound_description(const Sections& file) {
    const format::Info& info = file.info[0];
    const auto axis_bit = [](uint8_t axis) { return axis <= SUPPLE_AXIS_MINUS_Z ? 1 << axis / 2 : 0; };
    const auto is_named = [&](const auto& record) { return record.name < file.text.size(); };
    uint64_t vertices = 0;
    const auto follows_on = [&](const format::Mesh& mesh) {
        vertices += mesh.vertex_count;
        return vertices - mesh.vertex_count == mesh.first_vertex;
    };
    int64_t bone_index = 0;
    const auto has_earlier_parent = [&](const format::Bone& bone) {
        return bone.parent < bone_index++ && bone.parent >= -1;
    };
    const bool has_anchor = info.stage != SUPPLE_STAGE_AFTER_SKINNING || info.anchor < file.bones.size();
    return has_anchor && info.metres_per_unit > 0 && std::isfinite(info.metres_per_unit) &&
           (axis_bit(info.right) | axis_bit(info.up) | axis_bit(info.front)) == 7 && !file.text.empty() &&
           file.text.back() == '\0' && all_of(file.bones, is_named) && all_of(file.curves, is_named) &&
           all_of(file.meshes, is_named) && all_of(file.bones, has_earlier_parent) && all_of(file.meshes, follows_on) &&
           vertices == info.vertex_count && vertices > 0 && vertices <= format::kMaxVertices;
}

bool has_sound_binding(const Sections& file) {
    const auto is_sound_landmark = [&](const format::Landmark& landmark) {
        return landmark.vertex < file.info[0].vertex_count;
    };
    const auto is_sound = [](const format::Binding& binding) {
        return binding.scale >= 1e-9F && is_moderate(binding.scale) &&
               all_of(binding.turn, [](float number) { return number == 0 || std::abs(number) == 1; });
    };
    return all_of(file.landmarks, is_sound_landmark) && file.binding.size() <= 1 && all_of(file.binding, is_sound);
}

bool has_sound_inputs(const Sections& file) {
    uint64_t input_count = 0;
    const auto is_sound_source = [&](const format::Source& source) {
        input_count += source.input_count;
        const bool is_curve = source.kind == format::SourceKind::kCurve;
        return all_of(source.rest, is_moderate) &&
               (is_curve ? source.index < file.curves.size()
                         : source.index < file.bones.size() && source.reference < file.bones.size());
    };
    const auto is_sound_input = [](const format::Input& input) {
        return input.low <= input.high && all_of(input.direction, [](float number) { return std::isfinite(number); });
    };
    return all_of(file.sources, is_sound_source) && input_count == file.inputs.size() &&
           input_count < format::kMaxValues && all_of(file.inputs, is_sound_input);
}

bool is_sound_range(float low, float high) { return -INT16_MAX <= low && low <= high && high <= INT16_MAX; }

bool has_sound_senses(const Sections& file) {
    const auto is_curve = [&](uint32_t curve) {
        return curve == format::Bearing::kNoCurve || curve < file.curves.size();
    };
    const auto is_sound_bearing = [&](const format::Bearing& bearing) {
        return all_of(bearing.curves, is_curve) && all_of(bearing.fixed, is_moderate);
    };
    const auto is_sound_gauge = [](const format::Gauge& gauge) {
        return is_moderate(gauge.centre) && std::isfinite(gauge.scale) && is_sound_range(gauge.low, gauge.high) &&
               gauge.stir >= 0 && is_moderate(gauge.stir);
    };
    return file.dynamics[0].anchor < file.bones.size() && all_of(file.dynamics[0].pivot, is_moderate) &&
           file.gauges.size() == feature_count(signal_count(file)) && all_of(file.bearings, is_sound_bearing) &&
           all_of(file.gauges, is_sound_gauge);
}

bool is_sound_mode(const format::Mode& mode) {
    const float numbers[] = {mode.carry, mode.pull, mode.gain, mode.speed_scale, mode.weights[0], mode.weights[1]};
    return is_sound_range(mode.low, mode.start) && is_sound_range(mode.start, mode.high) && mode.speed_scale >= 0.1F &&
           all_of(numbers, is_moderate);
}

bool has_sound_guards(const Sections& file) {
    const size_t layer = file.dynamics[0].step_layers;
    return file.guards.empty() ||
           (layer < file.layers.size() && format::output_count(file.layers[layer]) == 3 * file.guards.size() &&
            all_of(file.guards, [](const format::Guard& guard) { return all_of(guard.mean, is_moderate); }));
}

bool has_sound_dynamics(const Sections& file) {
    const float rate = file.info[0].steps_per_second;
    if (!(rate >= 0 && rate <= format::kMostStepsPerSecond)) return false;
    if (file.dynamics.empty())
        return file.bearings.empty() && file.gauges.empty() && file.modes.empty() && file.guards.empty();
    const format::Dynamics& dynamics = file.dynamics[0];
    return file.dynamics.size() == 1 && rate >= 1 && first_output(file) < format::kMaxValues &&
           has_sound_senses(file) && all_of(file.modes, is_sound_mode) && dynamics.step_layers > 0 &&
           dynamics.step_layers <= file.layers.size() && has_sound_guards(file) &&
           format::output_count(file.layers[dynamics.step_layers - 1]) == file.modes.size() &&
           std::ranges::count(file.layers, format::LayerKind::kNearest, &format::Layer::kind) == 0 &&
           dynamics.settle_steps <= format::kMostSettleSteps && dynamics.doze_steps >= 0 &&
           dynamics.doze_steps <= dynamics.sleep_steps && is_moderate(dynamics.sleep_steps);
}

// Walks the layers and patches in order; `extents.values` counts the values computed so far.
class ProgramChecker {
public:
    ProgramChecker(const Sections& file, Extents& extents) : file_(file), extents_(extents) {}

    bool accepts(const format::Layer& layer) {
        const format::Product& product = layer.product;
        uint64_t columns = 0;
        if (!accepts_spans(product, columns)) return false;
        if (layer.kind == format::LayerKind::kCopy ? columns != product.rows : !accepts_matrix(product, columns)) {
            return false;
        }
        // Copies of copies would let a tiny file ask for a great deal of work.
        copied_ += layer.kind == format::LayerKind::kCopy ? columns : 0;
        if (copied_ > 4096 + file_.weights.size()) return false;
        const uint64_t constants = format::constant_count(layer);
        if (layer.first_constant + constants + format::kSlackBytes / sizeof(float) > file_.constants.size() ||
            (layer.kind == format::LayerKind::kGated && product.rows % 2 != 0) ||
            format::output_count(layer) > format::kMaxValues - extents_.values) {
            return false;
        }
        extents_.values += format::output_count(layer);
        if (!file_.dynamics.empty() && &layer == &file_.layers[file_.dynamics[0].step_layers - 1])
            extents_.after_step = extents_.values;
        return layer.kind != format::LayerKind::kNearest || accepts_keys(layer);
    }

    bool accepts(const format::Patch& patch) {
        uint64_t columns = 0;
        if (!is_moderate(patch.scale) || patch.product.rows % 3 != 0 || !accepts_spans(patch.product, columns))
            return false;
        const uint64_t narrow = narrow_columns(file_, patch);
        return (narrow == 0 || (narrow % 4 == 0 && narrow <= columns && columns % 2 == 0)) &&
               (!format::has_shapes(patch) || accepts_matrix(patch.product, columns - narrow / 2));
    }

private:
    bool accepts_keys(const format::Layer& layer) {
        const format::KeyBlending blending = blending_of(file_, layer);
        if (blending.seconds > 0) extents_.faded += layer.product.rows;
        extents_.blend_seconds = std::max(extents_.blend_seconds, blending.seconds);
        return layer.product.span_count == 1 && layer.product.rows > 0 && blending.width >= format::kLeastKeyWidth &&
               blending.seconds >= 0 && blending.seconds <= format::kMostBlendSeconds;
    }

    // Spans and weights are never shared, so the work of checking and evaluating is bounded by the file's size.
    bool accepts_spans(const format::Product& product, uint64_t& columns) {
        if (product.first_span < spans_used_) return false;
        spans_used_ = uint64_t{product.first_span} + product.span_count;
        if (spans_used_ > file_.spans.size()) return false;
        for (const format::Span& span : file_.spans.subspan(product.first_span, product.span_count)) {
            columns += span.count;
            if (uint64_t{span.first} + span.count > extents_.values || columns > format::kMaxValues) return false;
        }
        extents_.columns = std::max(extents_.columns, static_cast<uint32_t>(columns));
        return true;
    }

    bool accepts_matrix(const format::Product& product, uint64_t columns) {
        if (product.first_weight < weights_used_ || product.rows > format::kMaxValues) return false;
        weights_used_ = product.first_weight + (columns + columns % 2) * product.rows;
        extents_.rows = std::max(extents_.rows, product.rows);
        return weights_used_ + format::kSlackBytes <= file_.weights.size();
    }

    const Sections& file_;
    Extents& extents_;
    uint64_t spans_used_ = 0;
    uint64_t weights_used_ = 0;
    uint64_t copied_ = 0;
};

}  // namespace

supple_status validate(const Sections& sections, Extents& extents) {
    if (sections.info.size() != 1) return SUPPLE_ERROR_DAMAGED;
    if (needs_later_runtime(sections)) return SUPPLE_ERROR_TOO_NEW;
    if (!has_sound_description(sections) || !has_sound_inputs(sections) || !has_sound_dynamics(sections) ||
        !has_sound_binding(sections))
        return SUPPLE_ERROR_DAMAGED;
    if (!sections.narrow_shapes.empty() && sections.narrow_shapes.size() != sections.patches.size())
        return SUPPLE_ERROR_DAMAGED;

    extents = {.values = static_cast<uint32_t>(first_output(sections))};
    ProgramChecker checker(sections, extents);
    const auto is_accepted = [&](const auto& step) { return checker.accepts(step); };
    uint64_t rows = uint64_t{3} * sections.copies.size();
    for (const format::Patch& patch : sections.patches) rows += patch.product.rows;
    const bool sound = all_of(sections.constants, is_moderate) && all_of(sections.layers, is_accepted) &&
                       all_of(sections.patches, is_accepted) && rows == uint64_t{3} * sections.info[0].vertex_count;
    return sound ? SUPPLE_OK : SUPPLE_ERROR_DAMAGED;
}

}  // namespace supple::runtime
