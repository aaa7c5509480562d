#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/archive.h"
#include "learn/numeric/table.h"
#include "scene/rig.h"

namespace supple::learn {

// What training needs to know of the meshes at rest, welded where the rig splits vertices at seams.
struct Surface {
    // For each vertex, the first of those split from one. The others are copies, with no neighbours or importance.
    std::vector<uint32_t> originals;
    std::vector<std::vector<uint32_t>> neighbours;
    std::vector<Point> normals;  // zero for a vertex in no face
    // How much each vertex's error counts: half by its area, and half equally, as dense parts are those seen closely.
    // The mean is 1.
    std::vector<float> importance;

    bool is_copy(size_t vertex) const { return originals[vertex] != vertex; }
};
SUPPLE_FIELDS(Surface, originals, neighbours, normals, importance)

Surface describe_surface(const Rig& rig, const std::vector<uint32_t>& originals);

// A vertex that the rig splits at a seam takes the highest of its weights. Without weights, all are one.
Column welded(std::span<const float> weights, const Surface& surface);

// Each round averages every vertex with its neighbours.
Column blurred(const Surface& surface, Column values, uint64_t rounds);

// Of the bounding box; never zero.
float diagonal(std::span<const Point> points);

}  // namespace supple::learn
