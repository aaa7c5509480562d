#include "scene/space.h"

#include <glm/matrix.hpp>

namespace supple {
namespace {

glm::dvec3 direction(Axis axis) {
    const int index = static_cast<int>(axis);
    glm::dvec3 result(0);
    result[index / 2] = index % 2 == 0 ? 1 : -1;
    return result;
}

glm::dmat3 axes_of(const Space& space) { return {direction(space.right), direction(space.up), direction(space.front)}; }

}  // namespace

Matrix change_of_space(const Space& from, const Space& to) {
    return {axes_of(to) * glm::transpose(axes_of(from)) * (from.metres_per_unit / to.metres_per_unit)};
}

}  // namespace supple
