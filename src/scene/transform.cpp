#include "scene/transform.h"

#include <array>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace supple {
namespace {

std::array<int, 3> axes_in(RotationOrder order) {
    constexpr std::array<std::array<int, 3>, 6> kAxes{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    return kAxes[static_cast<size_t>(order)];
}

// matrix = matrix * (a turn about `axis`)
void append_turn(glm::dmat3& matrix, int axis, double degrees) {
    if (degrees == 0) return;
    const double sine = std::sin(glm::radians(degrees)), cosine = std::cos(glm::radians(degrees));
    const glm::dvec3 first = matrix[(axis + 1) % 3], second = matrix[(axis + 2) % 3];
    matrix[(axis + 1) % 3] = cosine * first + sine * second;
    matrix[(axis + 2) % 3] = cosine * second - sine * first;
}

void append_rotation(glm::dmat3& matrix, const glm::dvec3& degrees, RotationOrder order) {
    const auto [first, second, third] = axes_in(order);
    for (const int axis : {third, second, first}) append_turn(matrix, axis, degrees[axis]);
}

}  // namespace

glm::dmat3 rotation_matrix(const glm::dvec3& degrees, RotationOrder order) {
    glm::dmat3 matrix(1);
    append_rotation(matrix, degrees, order);
    return matrix;
}

glm::dvec3 rotation_degrees(const glm::dmat3& rotation, RotationOrder order) {
    const auto [first, second, third] = axes_in(order);
    const double sign = second == (first + 1) % 3 ? 1 : -1;
    glm::dvec3 degrees(0);
    degrees[first] = glm::degrees(std::atan2(sign * rotation[second][third], rotation[third][third]));
    // Reading the others from what the first leaves stays exact in gimbal lock, where the first is arbitrary.
    glm::dmat3 rest = rotation;
    append_turn(rest, first, -degrees[first]);
    degrees[second] = glm::degrees(std::atan2(-sign * rest[first][third], rest[third][third]));
    degrees[third] = glm::degrees(std::atan2(-sign * rest[second][first], rest[second][second]));
    return degrees;
}

bool is_invertible(const Matrix& matrix) {
    const glm::dmat3 axes(matrix);
    const double volume = std::abs(glm::determinant(axes));
    return volume > 1e-60 && volume < 1e60 && std::isfinite(glm::length(matrix[3])) &&
           volume > 1e-9 * glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
}

WorldTransform place(const Node& node, const Placement& placement, const WorldTransform& parent) {
    glm::dmat3 rotation = rotation_matrix(node.pre_rotation_degrees);
    append_rotation(rotation, placement.rotation_degrees, node.rotation_order);
    for (int axis = 0; axis < 3; ++axis) append_turn(rotation, axis, -node.post_rotation_degrees[axis]);

    const glm::dvec3 scaled_origin = node.scale_offset + node.scale_pivot - placement.scale * node.scale_pivot;
    const glm::dvec3 origin = placement.translation + node.rotation_offset + node.rotation_pivot +
                              rotation * (scaled_origin - node.rotation_pivot);

    WorldTransform world;
    if (node.scale_inheritance == ScaleInheritance::kAlongParentAxes) {
        world.unscaled = glm::dmat3(parent.matrix) * rotation;
    } else {
        world.unscaled = parent.unscaled * rotation;
        const bool compensated = node.scale_inheritance == ScaleInheritance::kCompensated;
        world.inherited_scale = compensated ? parent.inherited_scale : parent.scale;
    }
    world.scale = placement.scale * world.inherited_scale;
    for (int axis = 0; axis < 3; ++axis) world.matrix[axis] = glm::dvec4(world.unscaled[axis] * world.scale[axis], 0);
    world.matrix[3] = parent.matrix * glm::dvec4(origin, 1);
    return world;
}

std::vector<Placement> stored_placements(std::span<const Node> nodes) {
    std::vector<Placement> placements;
    placements.reserve(nodes.size());
    for (const Node& node : nodes) placements.push_back(node.placement);
    return placements;
}

std::vector<WorldTransform> world_transforms(std::span<const Node> nodes, std::span<const Placement> placements) {
    const WorldTransform origin;
    std::vector<WorldTransform> worlds;
    worlds.reserve(nodes.size());
    for (const Node& node : nodes)
        worlds.push_back(place(node, placements[worlds.size()], node.parent < 0 ? origin : worlds[node.parent]));
    return worlds;
}

std::vector<Matrix> stored_world_matrices(std::span<const Node> nodes) {
    std::vector<Matrix> matrices;
    for (const WorldTransform& world : world_transforms(nodes, stored_placements(nodes)))
        matrices.push_back(world.matrix);
    return matrices;
}

}  // namespace supple
