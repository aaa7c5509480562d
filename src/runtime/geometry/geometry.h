#pragma once

#include "runtime/model.h"

namespace supple::runtime {

// Vertices are shaded this many at a time, in their own order.
constexpr size_t kShadedAtOnce = 8;

// A vertex's ring runs round its neighbours, and through the vertex itself wherever its fan of triangles is open. The
// cross products of each edge with the next then sum to its facing, weighted by area.
//
// Its frame is that facing, its first edge laid flat, and their cross product. The authored normal keeps its place in
// the frame, and the tangent its mix of the first edge and one other.
struct ShadedBlock {
    uint32_t first_entry, ring_length;  // the longest ring; shorter ones repeat their last entry
    float normal[3][kShadedAtOnce];
    float tangent[2][kShadedAtOnce];
};

// A block's entries are rows of slots, one for each vertex: the vertices themselves, their other edges, then the rings.
constexpr size_t kEntriesBeforeRing = 2;

}  // namespace supple::runtime

// Positions are worked on in the order of the places of the model's first part, so that its deltas need no scattering.
// A vertex's index in that order is its slot.
struct supple_geometry {
    supple::runtime::Allocator allocator;
    const supple_model* model;
    supple::runtime::List<uint32_t> slots;

    // By slot.
    uint32_t influences = 0;
    supple::runtime::List<float> rest, weights;
    supple::runtime::List<uint16_t> bones;
    supple_surface* surface = nullptr;

    supple::runtime::List<supple::runtime::ShadedBlock> blocks;
    supple::runtime::List<uint32_t> entries;
    bool has_normals = false, has_tangents = false;

    // For each bone, all that it carries at the bind pose, with any deltas that apply there. Empty if low passes high.
    supple::runtime::List<supple_box> boxes;
    float reach = 0;  // the longest delta that applies later
};

namespace supple::runtime {

// These fill in a geometry that has its slots. The mesh is settled and checked. False when out of memory.
bool prepare_shading(const supple_geometry_mesh& mesh, supple_geometry& geometry);
bool prepare_bounds(supple_geometry& geometry);

// Whether linear skinning with the geometry's weights is what the model corrects.
inline bool can_skin(const supple_geometry& geometry) {
    const format::Info& info = geometry.model->file.info[0];
    return geometry.influences > 0 && info.skinning == SUPPLE_SKINNING_LINEAR && info.has_base == 0;
}

}  // namespace supple::runtime
