#pragma once

#include <span>
#include <vector>

#include "scene/node.h"

namespace supple {

glm::dmat3 rotation_matrix(const glm::dvec3& degrees, RotationOrder order = RotationOrder::kXyz);
glm::dvec3 rotation_degrees(const glm::dmat3& rotation, RotationOrder order = RotationOrder::kXyz);

// Whether it is finite and flattens nothing.
bool is_invertible(const Matrix& matrix);

// A node in the world, with what its children need for any kind of scale inheritance.
struct WorldTransform {
    Matrix matrix{1};
    glm::dmat3 unscaled{1};  // matrix = unscaled * scale
    glm::dvec3 scale{1};     // the node's own, times inherited_scale
    glm::dvec3 inherited_scale{1};
};

WorldTransform place(const Node& node, const Placement& placement, const WorldTransform& parent);

std::vector<Placement> stored_placements(std::span<const Node> nodes);
std::vector<WorldTransform> world_transforms(std::span<const Node> nodes, std::span<const Placement> placements);
std::vector<Matrix> stored_world_matrices(std::span<const Node> nodes);

}  // namespace supple
