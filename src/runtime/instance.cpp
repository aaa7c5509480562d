#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "runtime/kernels.h"
#include "runtime/model.h"
#include "runtime/pose.h"

using namespace supple::runtime;

struct alignas(SUPPLE_MODEL_ALIGNMENT) supple_instance {
    const supple_model* model;
    const Kernels* kernels;
    Scratch scratch;
    float* faded;  // the weights of key poses, as the last pose left them
    bool has_played = false;
    float weight = 1;
};

namespace supple::runtime {
namespace {

int16_t quantise(const format::Input& input, const Reading& reading) {
    const float value =
        input.direction[0] * reading[0] + input.direction[1] * reading[1] + input.direction[2] * reading[2];
    // In this order, so that a NaN from overflow ends up inside the range too.
    const float clamped = std::min<float>(input.high, std::max<float>(input.low, value));
    return static_cast<int16_t>(static_cast<int32_t>(clamped + 32768.5F) - 32768);
}

void set_inputs(const Sections& file, const Reading* reading, int16_t* values) {
    *values++ = format::kConstantValue;
    const format::Input* input = file.inputs.data();
    for (const format::Source& source : file.sources) {
        for (uint32_t i = 0; i < source.input_count; ++i) *values++ = quantise(*input++, *reading);
        ++reading;
    }
}

// Every part is read before any is written, so that a bad pose leaves the deltas alone.
bool read_all_sources(const supple_instance& instance, const supple_pose& pose) {
    Reading* readings = instance.scratch.readings;
    for (const supple_model* part = instance.model; part != nullptr; part = part->next_part) {
        if (!instance.kernels->read_sources(part->file.sources, pose, readings)) return false;
        readings += part->file.sources.size();
    }
    return true;
}

enum class Mode : uint8_t { kReplace, kAdd };

void run_parts(const supple_instance& instance, Fade fade, Mode mode, const Output& output) {
    const Kernels& kernels = *instance.kernels;
    const Reading* readings = instance.scratch.readings;
    for (const supple_model* part = instance.model; part != nullptr; part = part->next_part, mode = Mode::kAdd) {
        if (output.weight > 0 || part->extents.faded > 0) {
            set_inputs(part->file, readings, instance.scratch.values);
            kernels.run_layers(*part, instance.scratch, fade);
        }
        readings += part->file.sources.size();
        if (output.weight > 0)
            (mode == Mode::kAdd ? kernels.add_shapes : kernels.sum_shapes)(*part, instance.scratch, output);
    }
}

supple_status evaluate(supple_instance* instance, const supple_pose* pose, Mode mode, float* deltas, size_t stride) {
    constexpr size_t kTriple = 3 * sizeof(float);
    supple_pose settled;
    if (instance == nullptr || deltas == nullptr || !read_pose(pose, settled) || !settle_stride(stride, kTriple)) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    const supple_model& model = *instance->model;
    const format::Info& info = model.file.info[0];
    if (settled.bone_count != model.file.bones.size() || settled.curve_count != model.file.curves.size() ||
        (!(settled.elapsed_seconds >= 0) && supple_has_state(&model) != 0)) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    Axes anchor{};
    const bool turns = info.stage == SUPPLE_STAGE_AFTER_SKINNING;
    if (!read_all_sources(*instance, settled) || (turns && !read_axes(settled, info.anchor, anchor)))
        return SUPPLE_ERROR_POSE;

    const Fade fade = {instance->faded, std::exchange(instance->has_played, true) ? settled.elapsed_seconds : 0};
    run_parts(*instance, fade, mode, {deltas, stride, instance->weight, turns ? &anchor : nullptr});
    if (instance->weight == 0 && mode == Mode::kReplace) {
        for (size_t i = 0; i < info.vertex_count; ++i) std::memset(deltas + i * (stride / sizeof(float)), 0, kTriple);
    }
    return SUPPLE_OK;
}

}  // namespace

void choose_kernels(supple_instance& instance, const Kernels& kernels) { instance.kernels = &kernels; }

}  // namespace supple::runtime

supple_status supple_instance_create(const supple_model* model, supple_instance** instance) {
    if (instance == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *instance = nullptr;
    if (model == nullptr) return SUPPLE_ERROR_ARGUMENT;

    size_t rows = 0, columns = 0, values = 0, sources = 0, faded = 0;
    for (const supple_model* part = model; part != nullptr; part = part->next_part) {
        rows = std::max(rows, part->extents.rows + kRowSlack);
        columns = std::max(columns, part->extents.columns + kScratchSlack);
        values = std::max(values, part->extents.values + kScratchSlack);
        sources += part->file.sources.size();
        faded += part->extents.faded;
    }
    const size_t bytes = sizeof(supple_instance) + sources * sizeof(Reading) + (rows + faded) * sizeof(float) +
                         (columns + values) * sizeof(int16_t);
    auto* memory = static_cast<std::byte*>(model->allocator.allocate(bytes));
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    std::memset(memory, 0, bytes);

    Scratch scratch{};
    scratch.rows = reinterpret_cast<float*>(memory + sizeof(supple_instance));
    float* state = scratch.rows + rows;
    scratch.readings = reinterpret_cast<Reading*>(state + faded);
    scratch.columns = reinterpret_cast<int16_t*>(scratch.readings + sources);
    scratch.values = scratch.columns + columns;
    *instance = new (memory) supple_instance{model, &best_kernels(), scratch, state};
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

supple_status supple_evaluate(supple_instance* instance, const supple_pose* pose, float* deltas, size_t stride) {
    return evaluate(instance, pose, Mode::kReplace, deltas, stride);
}

supple_status supple_evaluate_add(supple_instance* instance, const supple_pose* pose, float* deltas, size_t stride) {
    return evaluate(instance, pose, Mode::kAdd, deltas, stride);
}
