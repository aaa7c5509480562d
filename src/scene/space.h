#pragma once

#include <cstdint>

#include "scene/math.h"

namespace supple {

enum class Axis : uint8_t { kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ };

// The units and axes of a file.
struct Space {
    double metres_per_unit = 0.01;
    Axis right = Axis::kPlusX;
    Axis up = Axis::kPlusY;
    Axis front = Axis::kPlusZ;
};

// Takes a point in the units and axes of `from` to the same place in those of `to`.
Matrix change_of_space(const Space& from, const Space& to);

}  // namespace supple
