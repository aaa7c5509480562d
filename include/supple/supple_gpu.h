/* Plays a model on a GPU, for any graphics API. It packs the buffers that the compute shaders read, and lists the
 * dispatches. supple_vulkan.h records those; with another API, use the HLSL shaders. docs/gpu.md describes both.
 *
 * The caller owns five storage buffers:
 *   0  model     supple_gpu_model_data, uploaded once
 *   1  frames    a record for each character, from supple_gpu_write_frame, every frame
 *   2  work      scratch
 *   3  state     what a nearest-neighbor model remembers of each slot; it need not be cleared
 *   4  vertices  the result: all vertices of slot 0, then of slot 1, and so on */
#ifndef SUPPLE_SUPPLE_GPU_H
#define SUPPLE_SUPPLE_GPU_H

#include "supple/supple.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SUPPLE_GPU_BUFFERS 5

/* A model and its geometry, as the shaders take them. It never changes. */
typedef struct supple_gpu_model supple_gpu_model;

/* Needs the geometry and its model as long as it lives. On failure `*model` is null. */
supple_status supple_gpu_model_create(const supple_geometry* geometry, supple_gpu_model** model);

/* Null is allowed. */
void supple_gpu_model_free(supple_gpu_model* model);

typedef struct supple_gpu_sizes {
    size_t size;
    size_t model_bytes;
    /* For each character. Work is needed for a multiple of SUPPLE_BATCH_GROUP of them; where it has room for fewer than
     * all, they take turns. */
    size_t frame_bytes, work_bytes, state_bytes;
} supple_gpu_sizes;

supple_status supple_gpu_describe(const supple_gpu_model* model, supple_gpu_sizes* sizes);

/* The model_bytes for buffer 0. The shapes are in it as the file has them, compressed. */
const void* supple_gpu_model_data(const supple_gpu_model* model);

/* Writes one character's frame_bytes, with its weight and level. `slot` says where its vertices go; keep it the same
 * from frame to frame, and reset the instance when it changes. Physics is stepped here, so that it stays deterministic
 * and can be saved, and is decoded on the GPU. `record` is written in order and never read. Never allocates. */
supple_status supple_gpu_write_frame(const supple_gpu_model* model, supple_instance* instance, const supple_pose* pose,
                                     uint32_t slot, void* record);

#define SUPPLE_GPU_ABSENT UINT32_MAX

typedef struct supple_gpu_job {
    size_t size;
    uint32_t first_record, record_count;
    size_t work_bytes; /* of buffer 2 */
    /* In bytes, and multiples of four. Each offset is of three floats within a vertex, or SUPPLE_GPU_ABSENT. */
    uint32_t vertex_stride, position_offset, normal_offset, tangent_offset;
    /* Non-zero if each position holds the sum of the engine's blend shapes beforehand. */
    int has_offsets;
    /* Non-zero writes what supple_evaluate would in place of the positions, for an engine that skins by itself. */
    int deltas_only;
} supple_gpu_job;

#define SUPPLE_GPU_SHADERS 7
#define SUPPLE_GPU_CONSTANTS 10

/* Such as "layers", the name of its GLSL and HLSL files. Null if out of range. */
const char* supple_gpu_shader_name(uint32_t shader);

typedef struct supple_gpu_pass {
    uint32_t shader;
    uint32_t groups[2];
    uint32_t constants[SUPPLE_GPU_CONSTANTS];
} supple_gpu_pass;

/* Calls `dispatch` for each pass in turn. Each must see what those before it wrote. Never allocates. */
supple_status supple_gpu_list_passes(const supple_gpu_model* model, const supple_gpu_job* job,
                                     void (*dispatch)(void* user, const supple_gpu_pass* pass), void* user);

#ifdef __cplusplus
}
#endif

#endif
