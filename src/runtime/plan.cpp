#include "runtime/plan.h"

#include <algorithm>
#include <cmath>

#include "runtime/dynamics.h"
#include "runtime/kernels.h"
#include "runtime/levels.h"

namespace supple::runtime {
namespace {

using format::LayerKind;

uint32_t column_count(const Sections& file, const format::Product& product) {
    uint32_t count = 0;
    for (const format::Span& span : file.spans.subspan(product.first_span, product.span_count)) count += span.count;
    return product.rows > 0 ? count : 0;
}

bool lay_out(supple_model& part) {
    const Sections& file = part.file;
    Plan& plan = part.plan;
    if (!plan.layers.make(part.allocator, file.layers.size())) return false;
    auto output = static_cast<uint32_t>(first_output(file));
    uint32_t gates = 0;
    for (size_t index = 0; index < file.layers.size(); ++index) {
        const format::Layer& layer = file.layers[index];
        plan.layers[index] = {0, output, column_count(file, layer.product), {}, gates};
        output += format::output_count(layer);
        gates += layer.kind == LayerKind::kGated ? format::output_count(layer) : 0;
    }
    uint32_t shown = 0;
    for (size_t index = 0; index < file.patches.size(); ++index) {
        PatchPlan& patch = plan.patches[index];
        patch.first_shown = shown;
        patch.columns[0] = column_count(file, file.patches[index].product);
        patch.narrow = patch.columns[0] > 0 ? static_cast<uint32_t>(narrow_columns(file, file.patches[index])) : 0;
        shown += patch.columns[0] + patch.columns[0] % 2;
    }
    return plan.gates_at_rest.make(part.allocator, gates + kScratchSlack) && plan.peaks.make(part.allocator, shown);
}

// Returns how many there are. `runs` may be null.
size_t list_still_runs(const supple_model& part, format::Span* runs) {
    uint32_t count = 0;
    for (size_t index = 0; index < part.file.patches.size(); ++index) {
        PatchPlan& patch = part.plan.patches[index];
        const std::span vertices(part.patch_vertices.data() + patch.first_place,
                                 patch.columns[0] == 0 ? part.file.patches[index].product.rows / 3 : 0);
        patch.still_runs.first = count;
        for (uint32_t first = 0, end = 0; first < vertices.size(); first = end, ++count) {
            while (end < vertices.size() && vertices[end] == vertices[first] + end - first) ++end;
            if (runs != nullptr) runs[count] = {vertices[first], end - first};
        }
        patch.still_runs.count = count - patch.still_runs.first;
    }
    return count;
}

// As the kernels compute a gate, bit for bit.
void find_gates_at_rest(const supple_model& part) {
    for (size_t index = 0; index < part.file.layers.size(); ++index) {
        const format::Layer& layer = part.file.layers[index];
        if (layer.kind != LayerKind::kGated) continue;
        const size_t count = format::output_count(layer);
        const float* biases = part.file.constants.data() + layer.first_constant + 2 * count;
        for (size_t unit = 0; unit < count; ++unit) {
            part.plan.gates_at_rest[part.plan.layers[index].first_rest + unit] =
                biases[unit] * biases[count + unit] / std::sqrt(biases[unit] * biases[unit] + 1);
        }
    }
}

// `sets` has room for each value. A part with state changes with time alone, so all of it counts as reading everything.
void trace_sources(const supple_model& part, std::span<SourceSet> sets) {
    const Sections& file = part.file;
    const SourceSet always = has_state(part) ? kAllSources : 0;
    const auto read_by = [&](const format::Product& product) {
        SourceSet read = always;
        for_each_column(file, product, [&](size_t, size_t value) { read |= sets[value]; });
        return read;
    };
    const auto outputs_of = [&](size_t layer) {
        return sets.subspan(part.plan.layers[layer].first_output, format::output_count(file.layers[layer]));
    };
    SourceSet* input = &sets[0] + 1;
    for (size_t source = 0; source < file.sources.size(); ++source)
        input = std::fill_n(input, file.sources[source].input_count, source_bit(source, file.sources.size()));
    for (size_t layer = 0; layer < file.layers.size(); ++layer)
        std::ranges::fill(outputs_of(layer), read_by(file.layers[layer].product));
    for (size_t patch = 0; patch < file.patches.size(); ++patch)
        part.plan.patches[patch].sources = read_by(file.patches[patch].product);

    std::ranges::fill(sets, 0);
    for (size_t patch = 0; patch < file.patches.size(); ++patch) {
        for_each_column(file, file.patches[patch].product,
                        [&](size_t, size_t value) { sets[value] |= part.plan.patches[patch].sources; });
    }
    for (size_t layer = file.layers.size(); layer-- > 0;) {
        SourceSet& serves = part.plan.layers[layer].serves = always;
        for (const SourceSet set : outputs_of(layer)) serves |= set;
        for_each_column(file, file.layers[layer].product, [&](size_t, size_t value) { sets[value] |= serves; });
    }
}

}  // namespace

Matrix layer_matrix(const supple_model& part, size_t layer) {
    const format::Product& product = part.file.layers[layer].product;
    return {part.file.weights.data() + product.first_weight, product.rows, part.plan.layers[layer].columns, 0};
}

Matrix patch_matrix(const supple_model& part, size_t patch) {
    const format::Product& product = part.file.patches[patch].product;
    const PatchPlan& plan = part.plan.patches[patch];
    return {part.file.weights.data() + (plan.columns[0] > 0 ? product.first_weight : 0), product.rows, plan.columns[0],
            plan.narrow};
}

bool make_plan(supple_model& part) {
    const List<SourceSet> sets(part.allocator, part.extents.values);
    if (sets.data() == nullptr || !lay_out(part) ||
        !part.plan.still_runs.make(part.allocator, list_still_runs(part, nullptr)))
        return false;
    list_still_runs(part, part.plan.still_runs.data());
    find_gates_at_rest(part);
    trace_sources(part, {sets.data(), part.extents.values});
    return choose_levels(part);
}

}  // namespace supple::runtime
