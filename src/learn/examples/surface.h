#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/rig.h"

namespace supple::learn {

// What training needs to know of the meshes at rest.
struct Surface {
    std::vector<std::vector<uint32_t>> neighbours;
    std::vector<Point> normals;  // zero for a vertex in no face
    // How much each vertex's error counts: half by its area, and half equally, as dense parts are those seen closely.
    // The mean is 1.
    std::vector<float> importance;
};

Surface describe_surface(const Rig& rig);

// Of the bounding box; never zero.
float diagonal(std::span<const Point> points);

}  // namespace supple::learn
