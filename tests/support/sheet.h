#pragma once

#include "scene/rig.h"

namespace supple::testing {

// A grid of quads on one bone, in metres: place(u, v) for u and v from 0 to 1. Vertex 0 is at (0, 0), and u runs first.
template <class Place>
Rig make_sheet(uint32_t columns, uint32_t rows, Place place) {
    Rig rig = {.space = {1}, .meshes = {{"sheet", 0, columns * rows}}, .bones = {{"root"}}, .skin = {{0}}};
    for (uint32_t vertex = 0; vertex < columns * rows; ++vertex) {
        const uint32_t column = vertex % columns, row = vertex / columns;
        rig.rest.emplace_back(place(column / (columns - 1.0), row / (rows - 1.0)));
        rig.skin.influences.push_back({0, 1});
        rig.skin.starts.push_back(vertex + 1);
        if (column + 1 == columns || row + 1 == rows) continue;
        Faces& faces = rig.meshes[0].faces;
        faces.sizes.push_back(4);
        faces.corners.insert(faces.corners.end(), {vertex, vertex + 1, vertex + columns + 1, vertex + columns});
    }
    return rig;
}

}  // namespace supple::testing
