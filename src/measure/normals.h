#pragma once

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <span>
#include <vector>

#include "scene/rig.h"

namespace supple {

// Each vertex's share of the polygons around it: a vector along its normal, as long as that area is large.
std::vector<Point> vertex_areas(const Rig& rig, std::span<const Point> points);

// Of length 1, or 0.
std::vector<Point> directions(std::vector<Point> vectors);

// Between two unit vectors that are this far apart.
inline double degrees_of(const Point& difference) {
    return glm::degrees(2 * std::asin(std::min(glm::length(difference) / 2, 1.0F)));
}

}  // namespace supple
