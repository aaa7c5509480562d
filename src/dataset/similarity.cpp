#include "dataset/similarity.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <vector>

namespace supple {
namespace {

constexpr int kRounds = 14;

double agreement(const glm::dmat3& a, const glm::dmat3& b) {
    return glm::dot(a[0], b[0]) + glm::dot(a[1], b[1]) + glm::dot(a[2], b[2]);
}

// Horn's method: the quaternion is the leading eigenvector of a 4 by 4 matrix, found here by squaring it. Unlike a
// polar decomposition, it copes with flat meshes.
glm::dmat3 nearest_rotation(const glm::dmat3& m) {
    const double size = std::sqrt(agreement(m, m));
    if (!(size > 0)) return glm::dmat3(1);
    const glm::dvec3 twist(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]);
    const double trace = m[0][0] + m[1][1] + m[2][2];
    const glm::dmat3 block = m + glm::transpose(m) - glm::dmat3(trace);
    Matrix power =
        Matrix({block[0], twist.x}, {block[1], twist.y}, {block[2], twist.z}, {twist, trace}) / size + Matrix(2);
    for (int step = 0; step < 24; ++step) {
        power = power * power;
        power /= power[0][0] + power[1][1] + power[2][2] + power[3][3];
    }
    int best = 3;
    for (int column = 0; column < 3; ++column) best = power[column][column] > power[best][best] ? column : best;
    const glm::dvec4 q = glm::normalize(power[best]);
    return glm::mat3_cast(glm::dquat(q.w, q.x, q.y, q.z));
}

Similarity fit_weighted(std::span<const glm::dvec3> from, std::span<const glm::dvec3> to,
                        const std::vector<double>& weights, Freedom freedom) {
    glm::dvec3 from_centre(0), to_centre(0);
    double total = 0;
    for (size_t index = 0; index < from.size(); ++index) {
        from_centre += weights[index] * from[index];
        to_centre += weights[index] * to[index];
        total += weights[index];
    }
    from_centre /= total;
    to_centre /= total;
    Similarity fit;
    if (freedom != Freedom::kMove) {
        glm::dmat3 covariance(0);
        double variance = 0;
        for (size_t index = 0; index < from.size(); ++index) {
            const glm::dvec3 source = from[index] - from_centre;
            covariance += glm::outerProduct(weights[index] * (to[index] - to_centre), source);
            variance += weights[index] * glm::dot(source, source);
        }
        fit.rotation = nearest_rotation(covariance);
        if (freedom == Freedom::kMoveTurnAndScale && variance > 0)
            fit.scale = agreement(fit.rotation, covariance) / variance;
    }
    fit.offset = to_centre - fit.scale * (fit.rotation * from_centre);
    return fit;
}

}  // namespace

double Similarity::degrees() const {
    return glm::degrees(std::acos(std::clamp((agreement(rotation, glm::dmat3(1)) - 1) / 2, -1.0, 1.0)));
}

Matrix Similarity::matrix() const {
    Matrix result(rotation * scale);
    result[3] = {offset, 1};
    return result;
}

Similarity fit_similarity(std::span<const glm::dvec3> from, std::span<const glm::dvec3> to, Freedom freedom) {
    std::vector<double> weights(from.size(), 1);
    Similarity fit = fit_weighted(from, to, weights, freedom);
    double tolerance = 0;  // a squared distance, which shrinks from round to round
    for (int round = 0; round < kRounds; ++round) {
        for (size_t index = 0; index < from.size(); ++index) {
            const glm::dvec3 miss = fit(from[index]) - to[index];
            weights[index] = glm::dot(miss, miss);
            if (round == 0) tolerance += weights[index] / static_cast<double>(from.size());
        }
        if (!(tolerance > 1e-200)) break;
        for (double& weight : weights) weight = tolerance / (tolerance + weight);
        fit = fit_weighted(from, to, weights, freedom);
        tolerance /= 3;
    }
    return fit;
}

}  // namespace supple
