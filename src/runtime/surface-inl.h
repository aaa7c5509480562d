// Turns deltas with the surface. Edges are summed a vertex at a time, and all else is done one vertex in each lane.
#if defined(SUPPLE_SURFACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SUPPLE_SURFACE_INL_H
#undef SUPPLE_SURFACE_INL_H
#else
#define SUPPLE_SURFACE_INL_H
#endif

#include <algorithm>
#include <utility>

#include "runtime/lanes-inl.h"
#include "runtime/skin-inl.h"
#include "runtime/surface.h"

HWY_BEFORE_NAMESPACE();
namespace supple::runtime::HWY_NAMESPACE::surface {
using namespace lanes;
using lanes::Vector;
static_assert(kFrameBlock % kCount == 0);

struct Frame {
    Vector first, second, normal;
};

HWY_INLINE Vector load_quads(const float* quads) {
    Vector v = {all(0), all(0), all(0)};
    Lanes unused;
    hn::LoadInterleaved4(Tag(), quads, v.x, v.y, v.z, unused);
    return v;
}

HWY_INLINE void store_quads(const Vector& v, float* quads) {
    hn::StoreInterleaved4(v.x, v.y, v.z, all(0), Tag(), quads);
}

HWY_INLINE Frame load_frame(Frames frames, size_t vertex) {
    const Vector first = load_quads(frames.first + 4 * vertex), second = load_quads(frames.second + 4 * vertex);
    return {first, second, cross(first, second)};
}

HWY_INLINE Vector turn(const Frame& from, const Frame& to, const Vector& v) {
    return to.first * dot(from.first, v) + to.second * dot(from.second, v) + to.normal * dot(from.normal, v);
}

// Zero stays zero.
HWY_INLINE Vector unit(const Vector& v) { return v * (all(1) / hn::Max(length(v), all(1e-15F))); }

// The nearest perpendicular unit pair, which favours neither tangent.
inline void square_up(Frames frames, size_t count) {
    const size_t padding = tangent_floats(count) - 4 * count;
    for (float* tangents : {frames.first, frames.second}) std::fill_n(tangents + 4 * count, padding, 0.0F);
    for (size_t vertex = 0; vertex < count; vertex += kCount) {
        const Frame frame = load_frame(frames, vertex);
        const Vector normal = unit(frame.normal);
        const Vector first = unit(frame.first + cross(frame.second, normal));
        store_quads(first, frames.first + 4 * vertex);
        store_quads(cross(normal, first), frames.second + 4 * vertex);
    }
}

HWY_INLINE std::span<const Spoke> spokes_of(const supple_surface& surface, size_t vertex) {
    return {surface.spokes + surface.rings[vertex].first_spoke, surface.rings[vertex].count};
}

inline void find_frames(const supple_surface& given, const float* positions, size_t stride, Frames frames) {
    const supple_surface surface = given;
    const Four four;
    const size_t step = stride / sizeof(float);
    for (size_t vertex = 0; vertex < surface.vertex_count; ++vertex) {
        const Quad centre = load_triple(positions + vertex * step);
        Quad first = hn::Zero(four), second = first;
        for (const Spoke& spoke : spokes_of(surface, vertex)) {
            const Quad edge = load_triple(positions + spoke.vertex * step) - centre;
            first += edge * hn::Set(four, spoke.weights[0]);
            second += edge * hn::Set(four, spoke.weights[1]);
        }
        hn::StoreU(first, four, frames.first + 4 * vertex);
        hn::StoreU(second, four, frames.second + 4 * vertex);
    }
    square_up(frames, surface.vertex_count);
}

inline void average(const supple_surface surface, Frames from, Frames to) {
    const Four four;
    for (size_t vertex = 0; vertex < surface.vertex_count; ++vertex) {
        Quad first = hn::LoadU(four, from.first + 4 * vertex), second = hn::LoadU(four, from.second + 4 * vertex);
        for (const Spoke& spoke : spokes_of(surface, vertex)) {
            first += hn::LoadU(four, from.first + size_t{4} * spoke.vertex);
            second += hn::LoadU(four, from.second + size_t{4} * spoke.vertex);
        }
        const Quad share = hn::Set(four, 1 / static_cast<float>(surface.rings[vertex].count + 1));
        hn::StoreU(first * share, four, to.first + 4 * vertex);
        hn::StoreU(second * share, four, to.second + 4 * vertex);
    }
}

HWY_INLINE Frame world_axes() { return {{all(1), all(0), all(0)}, {all(0), all(1), all(0)}, {all(0), all(0), all(1)}}; }

// Neighbours' tangents point anywhere, so what is averaged is where each vertex's turn takes the x and y axes.
inline Frames smooth(const supple_surface& surface, Frames frames, Frames spare) {
    for (size_t vertex = 0; vertex < surface.vertex_count; vertex += kCount) {
        const Frame rest = load_frame(surface.rest, vertex), posed = load_frame(frames, vertex);
        store_quads(turn(rest, posed, world_axes().first), frames.first + 4 * vertex);
        store_quads(turn(rest, posed, world_axes().second), frames.second + 4 * vertex);
    }
    for (uint32_t pass = 0; pass < surface.smoothing; ++pass) {
        average(surface, frames, spare);
        std::swap(frames, spare);
    }
    square_up(frames, surface.vertex_count);
    return frames;
}

inline void turn_by_surface(const supple_surface& surface, const supple_surface_job& given, SurfaceWork work) {
    const supple_surface_job job = given;
    const size_t floats = tangent_floats(surface.vertex_count);
    Frames frames = {job.scratch, job.scratch + floats};
    find_frames(surface, job.skinned, job.skinned_stride, frames);
    if (surface.smoothing > 0) frames = smooth(surface, frames, {job.scratch + 2 * floats, job.scratch + 3 * floats});

    float quads[4 * kCount] = {};
    for (size_t first = 0; first < surface.vertex_count; first += kCount) {
        const size_t count = HWY_MIN(kCount, surface.vertex_count - first);
        for (size_t lane = 0; lane < count; ++lane) {
            hn::StoreU(load_triple(job.deltas + (first + lane) * (job.delta_stride / sizeof(float))), Four(),
                       quads + 4 * lane);
        }
        const Frame rest = surface.smoothing > 0 ? world_axes() : load_frame(surface.rest, first);
        const Frame posed = load_frame(frames, first);
        const Vector deltas = load_quads(quads);
        store_quads(work == SurfaceWork::kApply ? turn(rest, posed, deltas) : turn(posed, rest, deltas), quads);
        for (size_t lane = 0, vertex = first; lane < count; ++lane, ++vertex) {
            Quad point = hn::LoadU(Four(), quads + 4 * lane);
            if (work == SurfaceWork::kApply)
                point += load_triple(job.skinned + vertex * (job.skinned_stride / sizeof(float)));
            store_triple(point, job.positions + vertex * (job.position_stride / sizeof(float)));
        }
    }
}

}  // namespace supple::runtime::HWY_NAMESPACE::surface
HWY_AFTER_NAMESPACE();

#endif
