#include "learn/examples/surface.h"

#include <algorithm>
#include <glm/common.hpp>
#include <numeric>

#include "scene/triangles.h"

namespace supple::learn {
namespace {

std::vector<std::vector<uint32_t>> find_neighbours(const Rig& rig) {
    std::vector<std::vector<uint32_t>> neighbours(rig.rest.size());
    for (const Mesh& mesh : rig.meshes) {
        const uint32_t* corners = mesh.faces.corners.data();
        for (const uint32_t size : mesh.faces.sizes) {
            for (uint32_t corner = 0; corner < size; ++corner) {
                const uint32_t a = mesh.first_vertex + corners[corner];
                const uint32_t b = mesh.first_vertex + corners[(corner + 1) % size];
                if (a == b) continue;
                neighbours[a].push_back(b);
                neighbours[b].push_back(a);
            }
            corners += size;
        }
    }
    for (std::vector<uint32_t>& around : neighbours) {
        std::ranges::sort(around);
        around.erase(std::unique(around.begin(), around.end()), around.end());
    }
    return neighbours;
}

}  // namespace

Surface describe_surface(const Rig& rig) {
    const size_t count = rig.rest.size();
    const float size = diagonal(rig.rest);
    Surface surface{find_neighbours(rig), std::vector<Point>(count, Point(0)), std::vector<float>(count)};
    for (const auto& [a, b, c] : triangles(rig)) {
        const Point normal = glm::cross((rig.rest[b] - rig.rest[a]) / size, (rig.rest[c] - rig.rest[a]) / size);
        for (const uint32_t vertex : {a, b, c}) {
            surface.normals[vertex] += normal;
            surface.importance[vertex] += glm::length(normal);
        }
    }
    for (Point& normal : surface.normals) normal = glm::length(normal) > 0 ? glm::normalize(normal) : Point(0);
    const double mean =
        std::reduce(surface.importance.begin(), surface.importance.end(), 0.0) / static_cast<double>(count);
    for (float& share : surface.importance) share = mean > 0 ? static_cast<float>(0.5 + 0.5 * share / mean) : 1;
    return surface;
}

float diagonal(std::span<const Point> points) {
    Point low = points[0];
    Point high = low;
    for (const Point& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    return high == low ? 1 : glm::length(high - low);
}

}  // namespace supple::learn
