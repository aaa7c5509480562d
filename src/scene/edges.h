#pragma once

#include "scene/rig.h"

namespace supple {

// Calls visit(from, to) for each side of each polygon, so twice for most edges. Both index Rig::rest.
template <class Visit>
void for_each_side(const Rig& rig, Visit visit) {
    for (const Mesh& mesh : rig.meshes) {
        const uint32_t* corners = mesh.faces.corners.data();
        for (const uint32_t size : mesh.faces.sizes) {
            for (uint32_t corner = 0; corner < size; ++corner) {
                visit(mesh.first_vertex + corners[corner], mesh.first_vertex + corners[(corner + 1) % size]);
            }
            corners += size;
        }
    }
}

}  // namespace supple
