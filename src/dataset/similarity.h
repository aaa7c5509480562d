#pragma once

#include <vector>

#include "scene/math.h"

namespace supple {

// point -> scale * rotation * point + offset
struct Similarity {
    double scale = 1;
    glm::dmat3 rotation{1};
    glm::dvec3 offset{0};

    glm::dvec3 operator()(const glm::dvec3& point) const { return scale * (rotation * point) + offset; }
    double degrees() const;
};

// The least-squares fit from one set of points to the other, for rotations well short of a half turn.
Similarity fit_similarity(const std::vector<glm::dvec3>& from, const std::vector<glm::dvec3>& to);

}  // namespace supple
