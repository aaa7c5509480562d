#pragma once

#include <cstdint>
#include <span>

#include "scene/math.h"

namespace supple {

// point -> scale * rotation * point + offset
struct Similarity {
    double scale = 1;
    glm::dmat3 rotation{1};
    glm::dvec3 offset{0};

    glm::dvec3 operator()(const glm::dvec3& point) const { return scale * (rotation * point) + offset; }
    double degrees() const;
    Matrix matrix() const;
};

enum class Freedom : uint8_t { kMove, kMoveAndTurn, kMoveTurnAndScale };

// The fit from one set of points to the other that suits the points which agree best. Those that deform lose their
// say, so it is exact where part of a character follows its skin exactly.
Similarity fit_similarity(std::span<const glm::dvec3> from, std::span<const glm::dvec3> to, Freedom freedom);

}  // namespace supple
