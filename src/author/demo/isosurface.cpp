#include "author/demo/isosurface.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <unordered_map>

#include "author/solvers/smoothing.h"
#include "base/parallel.h"

namespace supple {
namespace {

struct Grid {
    Point low;
    float cell_size;
    glm::ivec3 counts;

    size_t size() const { return static_cast<size_t>(counts.x) * counts.y * counts.z; }
    size_t index_of(const glm::ivec3& corner) const {
        return (static_cast<size_t>(corner.y) * counts.x + corner.x) * counts.z + corner.z;
    }
    glm::ivec3 corner_at(size_t index) const {
        return {index / counts.z % counts.x, index / counts.z / counts.x, index % counts.z};
    }
    Point place(const Point& corner) const { return low + corner * cell_size; }
};

glm::ivec3 step_along(int axis) {
    glm::ivec3 step(0);
    step[axis % 3] = 1;
    return step;
}

// Where only opposite corners of a square are inside, two sheets of the surface would share an edge.
bool fill_ambiguous_squares(const Grid& grid, std::vector<uint8_t>& inside) {
    bool filled = false;
    for (size_t index = 0; index < grid.size(); ++index) {
        const glm::ivec3 corner = grid.corner_at(index);
        if (glm::any(glm::equal(corner + 1, grid.counts))) continue;
        for (int axis = 0; axis < 3; ++axis) {
            const size_t across = grid.index_of(step_along(axis)), along = grid.index_of(step_along(axis + 1));
            uint8_t &a = inside[index], &b = inside[index + across], &c = inside[index + across + along],
                    &d = inside[index + along];
            if (a != c || b != d || a == b) continue;
            a = b = c = d = 1;
            filled = true;
        }
    }
    return filled;
}

// Each edge of the grid that crosses the surface gets a quad, which joins the centres of the four cells around it.
Surface blocky_surface(const Grid& grid, const std::vector<uint8_t>& inside) {
    Surface surface;
    std::unordered_map<size_t, uint32_t> vertices;
    for (size_t index = 0; index < grid.size(); ++index) {
        const glm::ivec3 corner = grid.corner_at(index);
        for (int axis = 0; axis < 3; ++axis) {
            if (corner[axis] + 1 == grid.counts[axis] ||
                inside[index] == inside[grid.index_of(corner + step_along(axis))])
                continue;
            const glm::ivec3 across = step_along(axis + 1), along = step_along(axis + 2);
            std::array cells = {corner - across - along, corner - along, corner, corner - across};
            if (inside[index] == 0) std::ranges::reverse(cells);
            for (const glm::ivec3& cell : cells) {
                const auto [vertex, is_new] =
                    vertices.emplace(grid.index_of(cell), static_cast<uint32_t>(vertices.size()));
                if (is_new) surface.points.push_back(grid.place(Point(cell) + 0.5F));
                surface.faces.corners.push_back(vertex->second);
            }
            surface.faces.sizes.push_back(4);
        }
    }
    return surface;
}

Point outward_normal(const SignedDistance& distance, const Point& point) {
    const float step = 1e-3F * (1 + glm::length(point));
    Point gradient(0);
    for (int axis = 0; axis < 3; ++axis) {
        const Point offset = Point(step_along(axis)) * step;
        gradient[axis] = distance(point + offset) - distance(point - offset);
    }
    return gradient == Point(0) ? gradient : glm::normalize(gradient);
}

}  // namespace

Surface mesh_solid(const SignedDistance& distance, const Point& low, const Point& high, float cell_size) {
    // Centred, so that a symmetric solid gets a symmetric mesh; and with a margin, so that it is closed.
    const glm::ivec3 counts = glm::ivec3(glm::ceil((high - low) / cell_size)) + 3;
    const Grid grid{(low + high - Point(counts - 1) * cell_size) / 2.0F, cell_size, counts};
    std::vector<uint8_t> inside(grid.size());
    const size_t slice = grid.size() / counts.y;
    parallel_for(counts.y, [&](size_t y) {
        for (size_t index = y * slice; index < (y + 1) * slice; ++index)
            inside[index] = distance(grid.place(grid.corner_at(index))) < 0 ? 1 : 0;
    });
    while (fill_ambiguous_squares(grid, inside)) {
    }

    Surface surface = blocky_surface(grid, inside);
    const Neighbours neighbours = find_neighbours(surface.points, surface.faces);
    for (int round = 0; round < 6; ++round) {
        smooth(neighbours, 1, surface.points);
        for (Point& point : surface.points) point -= distance(point) * outward_normal(distance, point);
    }
    return surface;
}

}  // namespace supple
