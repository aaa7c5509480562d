#pragma once

#include <glm/common.hpp>
#include <limits>
#include <span>

#include "scene/math.h"

namespace supple {

// A box along the axes; empty by default.
struct Bounds {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high{std::numeric_limits<double>::lowest()};

    bool empty() const { return low.x > high.x; }
};

inline Bounds bounds_of(std::span<const Point> points) {
    if (points.empty()) return {};
    Point low = points[0], high = points[0];
    for (const Point& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    return {low, high};
}

inline Bounds merged(const Bounds& first, const Bounds& second) {
    return {glm::min(first.low, second.low), glm::max(first.high, second.high)};
}

}  // namespace supple
