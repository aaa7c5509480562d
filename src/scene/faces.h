#pragma once

#include <cstdint>
#include <vector>

namespace supple {

// Polygons, wound counter-clockwise.
struct Faces {
    std::vector<uint32_t> sizes;
    std::vector<uint32_t> corners;  // vertex indices, polygon after polygon
};

void reverse_winding(Faces& faces);

}  // namespace supple
