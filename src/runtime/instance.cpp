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

}  // namespace

void choose_kernels(supple_instance& instance, const Kernels& kernels) { instance.kernels = &kernels; }

}  // namespace supple::runtime

supple_status supple_instance_create(const supple_model* model, supple_instance** instance) {
    if (instance == nullptr) return SUPPLE_ERROR_ARGUMENT;
    *instance = nullptr;
    if (model == nullptr) return SUPPLE_ERROR_ARGUMENT;

    const size_t rows = model->extents.rows + kScratchSlack;
    const size_t columns = model->extents.columns + kScratchSlack;
    const size_t values = model->extents.values + kScratchSlack;
    const size_t sources = model->file.sources.size();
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
    constexpr size_t kTriple = 3 * sizeof(float);
    supple_pose settled;
    if (instance == nullptr || deltas == nullptr || !read_pose(pose, settled) || !settle_stride(stride, kTriple)) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    const supple_model& model = *instance->model;
    if (settled.bone_count != model.file.bones.size() || settled.curve_count != model.file.curves.size()) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    if (!instance->kernels->read_sources(model.file.sources, settled, instance->scratch.readings))
        return SUPPLE_ERROR_POSE;

    if (instance->weight == 0) {
        const size_t count = supple_vertex_count(&model);
        for (size_t i = 0; i < count; ++i) std::memset(deltas + i * (stride / sizeof(float)), 0, kTriple);
    } else {
        set_inputs(model.file, instance->scratch.readings, instance->scratch.values);
        instance->kernels->run_layers(model, instance->scratch);
        instance->kernels->sum_shapes(model, instance->scratch, instance->weight, deltas, stride);
    }
    return SUPPLE_OK;
}
