// What an instance's frames give besides all deltas at once: some vertices, the frame before, and morphs.
#include <algorithm>
#include <cstring>
#include <functional>

#include "runtime/evaluate.h"
#include "runtime/sized_struct.h"

namespace supple::runtime {
namespace {

constexpr float kValuesPerWeight = 32768;

using Triple = std::array<float, 3>;

Triple turned(const float* axes, const Triple& v) {
    Triple result{};
    for (size_t row = 0; row < 3; ++row) result[row] = v[0] * axes[row] + v[1] * axes[3 + row] + v[2] * axes[6 + row];
    return result;
}

// With the kernels' arithmetic, so that the bits are theirs.
Triple delta_of(const supple_model& part, const Shown& shown, uint32_t vertex) {
    const size_t patch = patch_at(part, part.places[vertex]);
    const PatchPlan& plan = part.plan.patches[patch];
    const Matrix matrix = patch_matrix(part, patch);
    const int16_t* values = shown.values + part.plan.first_shown + plan.first_shown;
    Triple delta{};
    for (size_t axis = 0, row = size_t{3} * (part.places[vertex] - plan.first_place); axis < 3; ++axis, ++row) {
        int64_t sum = 0;
        for (size_t column = 0; column < matrix.columns; ++column)
            sum += int64_t{matrix.at(row, column)} * values[column];
        delta[axis] = static_cast<float>(static_cast<int32_t>(sum)) * (part.file.patches[patch].scale * shown.weight);
    }
    return shown.turns ? turned(shown.turn.data(), delta) : delta;
}

uint32_t write_morph(const supple_model& part, size_t patch, size_t column, uint32_t* vertices, float* deltas,
                     uint32_t capacity) {
    const Matrix matrix = patch_matrix(part, patch);
    const uint32_t first = part.plan.patches[patch].first_place, end = first + static_cast<uint32_t>(matrix.rows / 3);
    const std::span copies(std::ranges::lower_bound(part.copied_places, first, {}, &CopiedPlace::place),
                           std::ranges::lower_bound(part.copied_places, end, {}, &CopiedPlace::place));
    const auto count = static_cast<uint32_t>(end - first + copies.size());
    if (count > capacity || vertices == nullptr || deltas == nullptr) return count;
    const float scale = part.file.patches[patch].scale * kValuesPerWeight;
    const auto write = [&](size_t place, uint32_t vertex) {
        Triple delta{};
        for (size_t axis = 0; axis < 3; ++axis)
            delta[axis] = static_cast<float>(matrix.at(3 * (place - first) + axis, column)) * scale;
        *vertices++ = vertex;
        deltas =
            std::ranges::copy(part.file.binding.empty() ? delta : turned(part.file.binding[0].turn, delta), deltas).out;
    };
    for (size_t place = first; place < end; ++place) write(place, part.patch_vertices[place]);
    for (const CopiedPlace& copy : copies) write(copy.place, copy.vertex);
    return count;
}

}  // namespace
}  // namespace supple::runtime

using namespace supple::runtime;

supple_status supple_decode(supple_instance* instance, const supple_decode_job* job) {
    if (instance == nullptr || !has_size(job)) return SUPPLE_ERROR_ARGUMENT;
    supple_decode_job work = read_sized(*job);
    if (work.deltas == nullptr || !settle_stride(work.stride, sizeof(Triple))) return SUPPLE_ERROR_ARGUMENT;
    const Shown& shown = frame_of(*instance, work.previous != 0);
    const size_t step = work.stride / sizeof(float);
    if (work.vertices == nullptr) {
        const Target target = {&shown, instance->scratch.rows, work.deltas};
        write_deltas(*instance, {&target, 1}, {Writing::kAll, step});
        return SUPPLE_OK;
    }
    const std::span vertices(work.vertices, work.vertex_count);
    if (!vertices.empty() && std::ranges::max(vertices) >= supple_vertex_count(instance->model))
        return SUPPLE_ERROR_ARGUMENT;
    for (size_t i = 0; i < vertices.size(); ++i) {
        Triple sum{};
        for (const supple_model* part = instance->model; part != nullptr; part = part->next_part)
            std::ranges::transform(sum, delta_of(*part, shown, vertices[i]), sum.begin(), std::plus());
        std::memcpy(work.deltas + i * step, sum.data(), sizeof sum);
    }
    return SUPPLE_OK;
}

uint32_t supple_morph_count(const supple_model* model) {
    uint32_t count = 0;
    for (const supple_model* part = model; part != nullptr; part = part->next_part) {
        for (const PatchPlan& patch : part->plan.patches) count += patch.columns[0];
    }
    return count;
}

uint32_t supple_get_morph(const supple_model* model, uint32_t morph, uint32_t* vertices, float* deltas,
                          uint32_t capacity) {
    for (const supple_model* part = model; part != nullptr; part = part->next_part) {
        for (size_t patch = 0; patch < part->plan.patches.size(); ++patch) {
            const uint32_t columns = part->plan.patches[patch].columns[0];
            if (morph < columns) return write_morph(*part, patch, morph, vertices, deltas, capacity);
            morph -= columns;
        }
    }
    return 0;
}

supple_status supple_get_weights(const supple_instance* instance, float* weights, uint32_t count) {
    if (instance == nullptr || (weights == nullptr && count > 0) || count != supple_morph_count(instance->model))
        return SUPPLE_ERROR_ARGUMENT;
    const float scale = instance->last.weight / kValuesPerWeight;
    for (const supple_model* part = instance->model; part != nullptr; part = part->next_part) {
        for (const PatchPlan& patch : part->plan.patches) {
            const int16_t* values = instance->last.values + part->plan.first_shown + patch.first_shown;
            for (size_t i = 0; i < patch.columns[0]; ++i) *weights++ = static_cast<float>(values[i]) * scale;
        }
    }
    return SUPPLE_OK;
}
