#pragma once

#include "gpu/shaders/layout.h"
#include "runtime/geometry/geometry.h"
#include "supple/supple_gpu.h"

namespace supple::gpu {

// In the order of supple_gpu_shader_name.
enum Shader : uint8_t {
    kInputsShader,
    kLayersShader,
    kKeysShader,
    kWeightsShader,
    kShapesShader,
    kSurfaceShader,
    kShadeShader
};

// A pass of the driver: one of the model buffer's tables, with a thread for each item.
struct Step {
    Shader shader;
    uint32_t table, item_count;
};

// supple_gpu_list_passes, for buffers that have room for `slot_count` slots.
supple_status list_passes(const supple_gpu_model* model, const supple_gpu_job* job, uint32_t slot_count,
                          void (*dispatch)(void*, const supple_gpu_pass*), void* user);

}  // namespace supple::gpu

struct supple_gpu_model {
    supple::runtime::Allocator allocator;
    const supple_geometry* geometry;
    supple::runtime::List<uint32_t> words;
    supple::runtime::List<supple::gpu::Step> steps;
    size_t step_count = 0;
    // The values that the CPU's step gives the GPU, part after part. Each part's end with kAbsent.
    supple::runtime::List<uint32_t> stepped;
};
