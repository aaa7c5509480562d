#include "runtime/instance.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "runtime/dynamics.h"

namespace supple::runtime {
namespace {

// The lengths of an instance's lists.
struct Lengths {
    size_t rows = 0, motion = 0, state = 0, sources = 0;
    size_t columns = 0, values = 0, inputs = 0, shown = 0;

    size_t bytes() const {
        return sizeof(supple_instance) + (rows + motion + state) * sizeof(float) + sources * sizeof(Reading) +
               (columns + values + inputs + 2 * shown) * sizeof(int16_t);
    }
};

Lengths find_lengths(const supple_model& model) {
    Lengths lengths = {.state = state_floats(model), .shown = shown_count(model) + kScratchSlack};
    for (const supple_model* part = &model; part != nullptr; part = part->next_part) {
        lengths.rows = std::max(lengths.rows, part->extents.rows + kRowSlack);
        lengths.columns = std::max(lengths.columns, part->extents.columns + kScratchSlack);
        lengths.values = std::max(lengths.values, part->extents.values + kScratchSlack);
        lengths.motion = std::max(lengths.motion, work_floats(part->file));
        lengths.sources += part->file.sources.size();
        lengths.inputs += part->file.inputs.size();
    }
    // Shown values are read in pairs, so those stay aligned.
    for (size_t* length : {&lengths.columns, &lengths.values, &lengths.inputs}) *length += *length % 2;
    return lengths;
}

}  // namespace

size_t shown_count(const supple_model& model) {
    size_t count = 0;
    for (const supple_model* part = &model; part != nullptr; part = part->next_part) count += part->plan.peaks.size();
    return count;
}

size_t instance_bytes(const supple_model& model) { return find_lengths(model).bytes(); }

void choose_kernels(supple_instance& instance, const Kernels& kernels) { instance.kernels = &kernels; }

}  // namespace supple::runtime

using namespace supple::runtime;

supple_status supple_instance_create(const supple_model* model, supple_instance** instance) {
    if (instance == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *instance = nullptr;
    if (model == nullptr) return SUPPLE_ERROR_ARGUMENT;

    const Lengths lengths = find_lengths(*model);
    auto* memory = model->allocator.allocate_zeroed<std::byte>(lengths.bytes());
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    auto* made = *instance = new (memory) supple_instance{model, &best_kernels()};
    made->scratch.rows = reinterpret_cast<float*>(made + 1);
    made->scratch.motion = made->scratch.rows + lengths.rows;
    made->state = made->scratch.motion + lengths.motion;
    made->readings = reinterpret_cast<Reading*>(made->state + lengths.state);
    made->inputs = reinterpret_cast<int16_t*>(made->readings + lengths.sources);
    made->last.values = made->inputs + lengths.inputs;
    made->before.values = made->last.values + lengths.shown;
    made->scratch.columns = made->before.values + lengths.shown;
    made->scratch.values = made->scratch.columns + lengths.columns;
    return SUPPLE_OK;
}

void supple_instance_free(supple_instance* instance) {
    if (instance != nullptr) instance->model->allocator.release(instance);
}

supple_status supple_set_weight(supple_instance* instance, float weight) {
    if (instance == nullptr || !(weight >= 0 && weight <= 1)) return SUPPLE_ERROR_ARGUMENT;
    instance->weight = weight;
    return SUPPLE_OK;
}

supple_status supple_set_level(supple_instance* instance, float level) {
    if (instance == nullptr || !(level >= 0 && level <= SUPPLE_LOWEST_LEVEL)) return SUPPLE_ERROR_ARGUMENT;
    instance->level = level;
    return SUPPLE_OK;
}
