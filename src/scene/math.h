#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace supple {

// Vertices are stored in single precision; hierarchies are evaluated in double.
using Point = glm::vec3;
using Matrix = glm::dmat4;
// Three axes and a translation, as four columns of three floats.
using SkinningMatrix = glm::mat4x3;

static_assert(sizeof(Point) == 12 && sizeof(SkinningMatrix) == 48, "Arrays of these are passed on as plain floats");

}  // namespace supple
