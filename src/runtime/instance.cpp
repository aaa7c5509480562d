#include "runtime/instance.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>
#include <utility>

#include "runtime/dynamics.h"
#include "runtime/pose.h"

using namespace supple::runtime;

namespace supple::runtime {
namespace {

float along(const format::Input& input, const Reading& reading) {
    return input.direction[0] * reading[0] + input.direction[1] * reading[1] + input.direction[2] * reading[2];
}

int16_t quantise(const format::Input& input, const Reading& reading) {
    // In this order, so that a NaN from overflow ends up inside the range too.
    const float clamped = std::min<float>(input.high, std::max<float>(input.low, along(input, reading)));
    return nearest_value(clamped);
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
        if (!part->file.dynamics.empty() && !can_sense(part->file, pose)) return false;
        readings += part->file.sources.size();
    }
    return true;
}

enum class Mode : uint8_t { kReplace, kAdd, kStep };

Lapse take_lapse(Pending& pending, float elapsed_seconds) {
    const Pending taken = std::exchange(pending, {.has_played = 1});
    return {taken.has_played != 0 ? elapsed_seconds : 0, taken.teleports != 0, taken.settle_seconds};
}

void run_parts(supple_instance& instance, const supple_pose& pose, Mode mode, const Output& output) {
    const Kernels& kernels = *instance.kernels;
    const Scratch& scratch = instance.scratch;
    const Reading* readings = scratch.readings;
    const Lapse lapse = take_lapse(instance.pending, pose.elapsed_seconds);
    const bool shows = output.weight > 0;
    Fade fade = {instance.state, lapse.seconds};
    for (const supple_model* part = instance.model; part != nullptr; part = part->next_part, mode = Mode::kAdd) {
        const Sections& file = part->file;
        if (!file.dynamics.empty()) {
            set_inputs(file, readings, scratch.values);
            Stepper stepper(*part, kernels, scratch, fade.weights);
            stepper.advance(pose, lapse);
            if (shows) stepper.decode();
            fade.weights += state_floats(file);
        } else if (shows || part->extents.faded > 0) {
            set_inputs(file, readings, scratch.values);
            kernels.run_layers(*part, file.layers, first_output(file), scratch, fade);
        }
        readings += file.sources.size();
        if (shows) (mode == Mode::kAdd ? kernels.add_shapes : kernels.sum_shapes)(*part, scratch, output);
    }
}

supple_status evaluate(supple_instance* instance, const supple_pose* pose, Mode mode, float* deltas, size_t stride) {
    constexpr size_t kTriple = 3 * sizeof(float);
    supple_pose settled;
    if (instance == nullptr || (deltas == nullptr && mode != Mode::kStep) || !read_pose(pose, settled) ||
        !settle_stride(stride, kTriple)) {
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

    const float weight = mode == Mode::kStep ? 0 : instance->weight;
    run_parts(*instance, settled, mode, {deltas, stride, weight, turns ? &anchor : nullptr});
    if (weight == 0 && mode == Mode::kReplace) {
        for (size_t i = 0; i < info.vertex_count; ++i) std::memset(deltas + i * (stride / sizeof(float)), 0, kTriple);
    }
    return SUPPLE_OK;
}

float inputs_outside(const Sections& file, const Reading* reading) {
    float most = 0;
    const format::Input* input = file.inputs.data();
    for (const format::Source& source : file.sources) {
        for (uint32_t i = 0; i < source.input_count; ++i, ++input)
            most = std::max(most, outside_by(along(*input, *reading), input->low, input->high));
        ++reading;
    }
    return most;
}

}  // namespace

void choose_kernels(supple_instance& instance, const Kernels& kernels) { instance.kernels = &kernels; }

}  // namespace supple::runtime

supple_status supple_instance_create(const supple_model* model, supple_instance** instance) {
    if (instance == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *instance = nullptr;
    if (model == nullptr) return SUPPLE_ERROR_ARGUMENT;

    size_t rows = 0, columns = 0, values = 0, sources = 0, motion = 0;
    for (const supple_model* part = model; part != nullptr; part = part->next_part) {
        rows = std::max(rows, part->extents.rows + kRowSlack);
        columns = std::max(columns, part->extents.columns + kScratchSlack);
        values = std::max(values, part->extents.values + kScratchSlack);
        sources += part->file.sources.size();
        motion = std::max(motion, work_floats(part->file));
    }
    const size_t kept = state_floats(*model);
    const size_t bytes = sizeof(supple_instance) + sources * sizeof(Reading) + (rows + motion + kept) * sizeof(float) +
                         (columns + values) * sizeof(int16_t);
    auto* memory = static_cast<std::byte*>(model->allocator.allocate(bytes));
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    std::memset(memory, 0, bytes);

    Scratch scratch{};
    scratch.rows = reinterpret_cast<float*>(memory + sizeof(supple_instance));
    scratch.motion = scratch.rows + rows;
    float* state = scratch.motion + motion;
    scratch.readings = reinterpret_cast<Reading*>(state + kept);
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

supple_status supple_step(supple_instance* instance, const supple_pose* pose) {
    return evaluate(instance, pose, Mode::kStep, nullptr, 0);
}

float supple_outside_training(const supple_instance* instance) {
    if (instance == nullptr) return 0;
    float most = 0;
    const Reading* readings = instance->scratch.readings;
    const float* state = instance->state;
    for (const supple_model* part = instance->model; part != nullptr; part = part->next_part) {
        most = std::max(most, inputs_outside(part->file, readings));
        if (!part->file.dynamics.empty()) most = std::max(most, last_step_outside(state));
        readings += part->file.sources.size();
        state += part->extents.faded + state_floats(part->file);
    }
    return std::min(most, kLargest);
}
