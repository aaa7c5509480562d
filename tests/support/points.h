#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "scene/skinning.h"

namespace supple::testing {

inline std::vector<Point> deformed(const Rig& rig, const Pose& pose) {
    std::vector<Point> points(rig.rest.size());
    deform(rig, pose, {}, points);
    return points;
}

// Infinite if the counts differ or a point is not a number.
inline float farthest_apart(std::span<const Point> a, std::span<const Point> b) {
    if (a.size() != b.size()) return INFINITY;
    float farthest = 0;
    for (size_t i = 0; i < a.size(); ++i) {
        const float distance = glm::distance(a[i], b[i]);
        farthest = std::isnan(distance) ? INFINITY : std::max(farthest, distance);
    }
    return farthest;
}

inline ::testing::AssertionResult is_near(const glm::dvec3& found, const glm::dvec3& expected) {
    if (glm::distance(found, expected) <= 1e-5 * (1 + glm::length(expected))) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "it is at " << found.x << ", " << found.y << ", " << found.z;
}

}  // namespace supple::testing
