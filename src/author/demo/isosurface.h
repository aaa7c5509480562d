#pragma once

#include <functional>
#include <vector>

#include "scene/faces.h"
#include "scene/math.h"

namespace supple {

// Negative inside a solid.
using SignedDistance = std::function<float(const Point&)>;

struct Surface {
    std::vector<Point> points;
    Faces faces;
};

// A closed, evenly spaced mesh of quads around a solid that lies between `low` and `high` (surface nets; Gibson, 1998).
Surface mesh_solid(const SignedDistance& distance, const Point& low, const Point& high, float cell_size);

}  // namespace supple
