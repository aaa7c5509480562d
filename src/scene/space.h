#pragma once

#include <cstdint>

namespace supple {

enum class Axis : uint8_t { kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ };

// The units and axes of a file.
struct Space {
    double metres_per_unit = 0.01;
    Axis right = Axis::kPlusX;
    Axis up = Axis::kPlusY;
    Axis front = Axis::kPlusZ;
};

}  // namespace supple
