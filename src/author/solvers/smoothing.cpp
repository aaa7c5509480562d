#include "author/solvers/smoothing.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace supple {

Neighbours find_neighbours(std::span<const Point> points, const Faces& faces) {
    std::vector<std::set<uint32_t>> sets(points.size());
    const uint32_t* corners = faces.corners.data();
    for (const uint32_t size : faces.sizes) {
        for (uint32_t corner = 0; corner < size; ++corner) {
            const uint32_t from = corners[corner], to = corners[(corner + 1) % size];
            sets[from].insert(to);
            sets[to].insert(from);
        }
        corners += size;
    }
    Neighbours neighbours{{0}};
    double length = 0;
    for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
        if (sets[vertex].empty()) sets[vertex].insert(vertex);
        for (const uint32_t other : sets[vertex]) {
            neighbours.vertices.push_back(other);
            length += glm::distance(points[vertex], points[other]);
        }
        neighbours.starts.push_back(static_cast<uint32_t>(neighbours.vertices.size()));
    }
    neighbours.mean_edge_length = static_cast<float>(length / static_cast<double>(neighbours.vertices.size()));
    return neighbours;
}

float steps_to_spread(const Neighbours& neighbours, float distance) {
    // A random walk: each step adds a third of an edge's squared length to the variance along each axis.
    const float edges = distance / neighbours.mean_edge_length;
    return std::min(3 * edges * edges, 10000.0F);
}

}  // namespace supple
