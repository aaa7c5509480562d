#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/memory.h"

namespace supple::runtime {

// An edge from a vertex. Its weights fit the vertex's two tangents to the edges, by least squares.
struct Spoke {
    uint32_t vertex;
    float weights[2];
};

struct Ring {
    uint32_t first_spoke, count;
};

// Two perpendicular unit tangents for each vertex, four floats each; or zeros where it has none.
struct Frames {
    float *first, *second;
};

// The kernels take this many vertices at a time, at most, so lists of frames are padded to a multiple of it.
constexpr size_t kFrameBlock = 8;

constexpr size_t tangent_floats(size_t vertex_count) {
    return (vertex_count + kFrameBlock - 1) / kFrameBlock * kFrameBlock * 4;
}

enum class SurfaceWork : uint8_t {
    kApply,    // as supple_surface_apply
    kMeasure,  // the reverse, for the trainer: given offsets from the skinned positions, it writes their deltas
};

struct SurfacePlan {
    Allocator allocator;
    // For each vertex, itself or one that it was split off, which is earlier or its own original. Those share one
    // frame.
    std::span<const uint32_t> originals;
    uint32_t smoothing;
};

// supple_surface_create without a model, which the trainer does not have yet.
supple_status create_surface(const SurfacePlan& plan, const supple_surface_mesh* mesh, supple_surface** surface);

// For each vertex, the first of those that it was split from, or itself.
void list_originals(const supple_model& model, uint32_t* originals);

supple_status turn_by_surface(const supple_surface* surface, const supple_surface_job* job, SurfaceWork work);

}  // namespace supple::runtime

struct supple_surface {
    supple::runtime::Allocator allocator;
    uint32_t vertex_count = 0;
    uint32_t smoothing = 0;
    supple::runtime::Ring* rings = nullptr;
    supple::runtime::Spoke* spokes = nullptr;
    size_t spoke_count = 0;
    supple::runtime::Frames rest{};  // one allocation
};
