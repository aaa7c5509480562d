#pragma once

#include <array>

#include "author/solvers/weights.h"

namespace supple {

using Triangle = std::array<uint32_t, 3>;

// A rig's meshes as one surface. Vertices that share their place and skin weights, as at a UV seam, are one point.
struct WeldedMesh {
    std::vector<Point> points;
    std::vector<Weights> weights;
    std::vector<uint32_t> first_vertices;  // for each point
    std::vector<uint32_t> points_of;       // for each vertex
    Faces faces;
    std::vector<Triangle> triangles;  // those that have an area
    float area = 0;
    float size = 0;  // the longest side of its box
};

// Throws Error if no face has an area.
WeldedMesh weld(const Rig& rig);

// Twice its area long.
template <class Vector>
Vector normal_of(const Triangle& triangle, const std::vector<Vector>& points) {
    return glm::cross(points[triangle[1]] - points[triangle[0]], points[triangle[2]] - points[triangle[0]]);
}

// Of unit length, or zero where there is no surface.
template <class Vector>
std::vector<Vector> point_normals(std::span<const Triangle> triangles, const std::vector<Vector>& points) {
    std::vector normals(points.size(), Vector(0));
    for (const Triangle& triangle : triangles) {
        const Vector normal = normal_of(triangle, points);
        for (const uint32_t corner : triangle) normals[corner] += normal;
    }
    for (Vector& normal : normals) normal = glm::dot(normal, normal) > 0 ? glm::normalize(normal) : Vector(0);
    return normals;
}

template <class Vector>
Vector nearest_on_segment(const Vector& from, const Vector& to, const Vector& point) {
    const auto square = glm::dot(to - from, to - from), along = glm::dot(point - from, to - from);
    if (along <= 0) return from;
    return along >= square ? to : from + (to - from) * (along / square);
}

}  // namespace supple
