#include "scene/triangles.h"

namespace supple {

std::vector<std::array<uint32_t, 3>> triangles(const Rig& rig) {
    std::vector<std::array<uint32_t, 3>> result;
    for (const Mesh& mesh : rig.meshes) {
        const uint32_t* corners = mesh.faces.corners.data();
        const uint32_t first = mesh.first_vertex;
        for (const uint32_t size : mesh.faces.sizes) {
            for (uint32_t corner = 2; corner < size; ++corner)
                result.push_back({first + corners[0], first + corners[corner - 1], first + corners[corner]});
            corners += size;
        }
    }
    return result;
}

}  // namespace supple
