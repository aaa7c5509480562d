#include <algorithm>
#include <cstring>
#include <new>

#include "runtime/kernels.h"
#include "runtime/model.h"
#include "runtime/pose.h"

using namespace supple::runtime;

struct alignas(SUPPLE_MODEL_ALIGNMENT) supple_instance {
    const supple_model* model;
    const Kernels* kernels;
    Scratch scratch;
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

void run_parts(const supple_instance& instance, Mode mode, float* deltas, size_t stride) {
    const Kernels& kernels = *instance.kernels;
    const Reading* readings = instance.scratch.readings;
    for (const supple_model* part = instance.model; part != nullptr; part = part->next_part, mode = Mode::kAdd) {
        set_inputs(part->file, readings, instance.scratch.values);
        readings += part->file.sources.size();
        kernels.run_layers(*part, instance.scratch);
        const auto write = mode == Mode::kAdd ? kernels.add_shapes : kernels.sum_shapes;
        write(*part, instance.scratch, instance.weight, deltas, stride);
    }
}

supple_status evaluate(supple_instance* instance, const supple_pose* pose, Mode mode, float* deltas, size_t stride) {
    constexpr size_t kTriple = 3 * sizeof(float);
    supple_pose settled;
    if (instance == nullptr || deltas == nullptr || !read_pose(pose, settled) || !settle_stride(stride, kTriple)) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    const supple_model& model = *instance->model;
    if (settled.bone_count != model.file.bones.size() || settled.curve_count != model.file.curves.size()) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    if (!read_all_sources(*instance, settled)) return SUPPLE_ERROR_POSE;

    if (instance->weight > 0) {
        run_parts(*instance, mode, deltas, stride);
    } else if (mode == Mode::kReplace) {
        const size_t count = supple_vertex_count(&model);
        for (size_t i = 0; i < count; ++i) std::memset(deltas + i * (stride / sizeof(float)), 0, kTriple);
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

    size_t rows = 0, columns = 0, values = 0, sources = 0;
    for (const supple_model* part = model; part != nullptr; part = part->next_part) {
        rows = std::max(rows, part->extents.rows + kScratchSlack);
        columns = std::max(columns, part->extents.columns + kScratchSlack);
        values = std::max(values, part->extents.values + kScratchSlack);
        sources += part->file.sources.size();
    }
    const size_t bytes = sizeof(supple_instance) + sources * sizeof(Reading) + rows * sizeof(float) +
                         (columns + values) * sizeof(int16_t);
    auto* memory = static_cast<std::byte*>(model->allocator.allocate(bytes));
    if (memory == nullptr) return SUPPLE_ERROR_MEMORY;
    std::memset(memory, 0, bytes);

    Scratch scratch{};
    scratch.rows = reinterpret_cast<float*>(memory + sizeof(supple_instance));
    scratch.readings = reinterpret_cast<Reading*>(scratch.rows + rows);
    scratch.columns = reinterpret_cast<int16_t*>(scratch.readings + sources);
    scratch.values = scratch.columns + columns;
    *instance = new (memory) supple_instance{model, &best_kernels(), scratch};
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
