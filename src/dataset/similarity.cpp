#include "dataset/similarity.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numeric>

namespace supple {
namespace {

glm::dvec3 mean(const std::vector<glm::dvec3>& points) {
    return std::accumulate(points.begin(), points.end(), glm::dvec3(0)) / static_cast<double>(points.size());
}

double agreement(const glm::dmat3& a, const glm::dmat3& b) {
    return glm::dot(a[0], b[0]) + glm::dot(a[1], b[1]) + glm::dot(a[2], b[2]);
}

// Turns along the torque that the matrix's columns exert. Unlike a polar decomposition, it copes with flat meshes.
glm::dmat3 nearest_rotation(const glm::dmat3& matrix) {
    glm::dmat3 rotation(1);
    for (int step = 0; step < 200; ++step) {
        glm::dvec3 torque(0);
        for (int column = 0; column < 3; ++column) torque += glm::cross(rotation[column], matrix[column]);
        const double angle = std::atan2(glm::length(torque), agreement(rotation, matrix));
        if (angle < 1e-9 || glm::length(torque) == 0) break;
        rotation = glm::mat3_cast(glm::angleAxis(angle, glm::normalize(torque))) * rotation;
    }
    return rotation;
}

}  // namespace

double Similarity::degrees() const {
    return glm::degrees(std::acos(std::clamp((agreement(rotation, glm::dmat3(1)) - 1) / 2, -1.0, 1.0)));
}

Similarity fit_similarity(const std::vector<glm::dvec3>& from, const std::vector<glm::dvec3>& to) {
    const glm::dvec3 from_centre = mean(from), to_centre = mean(to);
    glm::dmat3 covariance(0);
    double variance = 0;
    for (size_t index = 0; index < from.size(); ++index) {
        const glm::dvec3 source = from[index] - from_centre;
        covariance += glm::outerProduct(to[index] - to_centre, source);
        variance += glm::dot(source, source);
    }
    Similarity fit{.rotation = nearest_rotation(covariance)};
    if (variance > 0) fit.scale = agreement(fit.rotation, covariance) / variance;
    fit.offset = to_centre - fit.scale * (fit.rotation * from_centre);
    return fit;
}

}  // namespace supple
