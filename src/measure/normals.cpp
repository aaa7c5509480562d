#include "measure/normals.h"

namespace supple {

std::vector<Point> vertex_areas(const Rig& rig, std::span<const Point> points) {
    std::vector<Point> areas(points.size(), Point(0));
    for (const Mesh& mesh : rig.meshes) {
        const Point* own = points.data() + mesh.first_vertex;
        const uint32_t* corners = mesh.faces.corners.data();
        for (const uint32_t size : mesh.faces.sizes) {
            Point area(0);
            for (uint32_t corner = 2; corner < size; ++corner) {
                area += glm::cross(own[corners[corner - 1]] - own[corners[0]], own[corners[corner]] - own[corners[0]]);
            }
            area *= 0.5F / static_cast<float>(std::max(size, 1U));
            for (uint32_t corner = 0; corner < size; ++corner) areas[mesh.first_vertex + corners[corner]] += area;
            corners += size;
        }
    }
    return areas;
}

std::vector<Point> directions(std::vector<Point> vectors) {
    for (Point& vector : vectors) {
        const float length = glm::length(vector);
        if (length > 0) vector *= 1 / length;
    }
    return vectors;
}

}  // namespace supple
