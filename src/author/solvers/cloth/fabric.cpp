#include "author/solvers/cloth/fabric.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "author/solvers/blocks.h"

namespace supple::cloth {
namespace {

// Woven cloth gives far more easily along the bias: this is against its stretch.
constexpr double kShear = 0.02;
constexpr size_t kBlock = 2048;

using Edge = std::pair<uint32_t, uint32_t>;

// Leaves out those that cannot move.
template <class Constraint>
std::vector<std::vector<Constraint>> in_batches(std::vector<Constraint> left,
                                                const std::vector<double>& inverse_masses) {
    std::erase_if(left, [&](const Constraint& constraint) {
        return std::ranges::all_of(constraint.points, [&](uint32_t point) { return inverse_masses[point] == 0; });
    });
    std::vector<std::vector<Constraint>> batches;
    while (!left.empty()) {
        std::vector<bool> is_taken(inverse_masses.size());
        std::vector<Constraint>& batch = batches.emplace_back();
        std::erase_if(left, [&](const Constraint& constraint) {
            if (std::ranges::any_of(constraint.points, [&](uint32_t point) -> bool { return is_taken[point]; }))
                return false;
            for (const uint32_t point : constraint.points) is_taken[point] = true;
            batch.push_back(constraint);
            return true;
        });
    }
    return batches;
}

// Two triangles on an edge (Bridson, Marino and Fedkiw, 2003).
struct Fold {
    Fold(const std::array<uint32_t, 4>& corners, const Vectors& points)
        : edge(points[corners[3]] - points[corners[2]]),
          wings{points[corners[0]] - points[corners[2]], points[corners[1]] - points[corners[2]]},
          normals{glm::cross(edge, wings[0]), glm::cross(wings[1], edge)},
          squares{glm::dot(normals[0], normals[0]), glm::dot(normals[1], normals[1])},
          length(glm::length(edge)) {}

    bool is_flattened() const { return squares[0] * squares[1] < 1e-60; }
    // The cosine and sine of its angle.
    glm::dvec2 angle() const {
        return glm::dvec2(glm::dot(normals[0], normals[1]), -glm::dot(normals[0], wings[1]) * length) *
               (1 / std::sqrt(squares[0] * squares[1]));
    }

    Vector edge;
    std::array<Vector, 2> wings, normals;
    std::array<double, 2> squares;
    double length;
};

}  // namespace

Fabric::Fabric(const Garment& garment, const ClothSettings& settings) : inverse_masses_(garment.pins.size()) {
    const Sheet& sheet = garment.cloth;
    for (const Triangle& triangle : sheet.triangles) {
        const double mass = settings.density * glm::length(normal_of(triangle, sheet.rest)) / 2;
        for (const uint32_t corner : triangle) inverse_masses_[corner] += mass / 3;
    }
    for (size_t point = 0; point < inverse_masses_.size(); ++point) {
        double& mass = inverse_masses_[point];
        mass = garment.pins[point] == 1 || mass == 0 ? 0 : 1 / mass;
    }
    add_springs(sheet, settings.stretch);
    if (settings.bending > 0) add_hinges(sheet, settings.bending * 1e-6);
}

void Fabric::add_springs(const Sheet& sheet, double stretch) {
    // Stiffness times the square of the length, so that a grid of any fineness stretches alike.
    std::map<Edge, double> energies;
    const uint32_t* corners = sheet.faces.corners.data();
    for (const uint32_t size : sheet.faces.sizes) {
        double area = 0;
        for (uint32_t corner = 2; corner < size; ++corner)
            area += glm::length(normal_of({corners[0], corners[corner - 1], corners[corner]}, sheet.rest)) / 2;
        for (uint32_t corner = 0; corner < size; ++corner) {
            const uint32_t next = corners[(corner + 1) % size];
            energies[std::minmax(corners[corner], next)] += stretch * 2 * area / size;
            mean_edge_ += glm::distance(sheet.rest[corners[corner]], sheet.rest[next]) /
                          static_cast<double>(sheet.faces.corners.size());
            if (size > 3)
                energies[std::minmax(corners[corner], corners[(corner + 2) % size])] +=
                    kShear * stretch * 4 * area / size;
        }
        corners += size;
    }
    std::vector<Spring> springs;
    for (const auto& [edge, energy] : energies) {
        const double length = glm::distance(sheet.rest[edge.first], sheet.rest[edge.second]);
        if (length > 0 && energy > 0) springs.push_back({{edge.first, edge.second}, length, length * length / energy});
    }
    springs_ = in_batches(std::move(springs), inverse_masses_);
}

void Fabric::add_hinges(const Sheet& sheet, double bending) {
    std::map<Edge, uint32_t> wings;
    std::vector<Hinge> hinges;
    for (const Triangle& triangle : sheet.triangles) {
        for (size_t side = 0; side < 3; ++side) {
            const Edge edge = std::minmax(triangle[side], triangle[(side + 1) % 3]);
            const uint32_t wing = triangle[(side + 2) % 3], other = wings.try_emplace(edge, wing).first->second;
            if (other == wing) continue;
            const std::array corners = {other, wing, edge.first, edge.second};
            const Fold fold(corners, sheet.rest);
            const double area = (std::sqrt(fold.squares[0]) + std::sqrt(fold.squares[1])) / 2;
            hinges.push_back({corners, fold.angle().x, fold.angle().y, area / (bending * fold.length * fold.length)});
        }
    }
    hinges_ = in_batches(std::move(hinges), inverse_masses_);
}

inline void Fabric::solve(const Spring& spring, double per_square_second, Vectors& points) const {
    const auto [first, second] = spring.points;
    const Vector along = points[second] - points[first];
    const double length = glm::length(along) + 1e-30;
    const double give = inverse_masses_[first] + inverse_masses_[second] + spring.compliance * per_square_second;
    const Vector pull = along * ((length - spring.length) / (length * give));
    points[first] += inverse_masses_[first] * pull;
    points[second] -= inverse_masses_[second] * pull;
}

inline void Fabric::solve(const Hinge& hinge, double per_square_second, Vectors& points) const {
    const Fold fold(hinge.points, points);
    if (fold.is_flattened()) return;
    const glm::dvec2 angle = fold.angle();
    const double cosine = angle.x * hinge.cosine + angle.y * hinge.sine,
                 sine = angle.y * hinge.cosine - angle.x * hinge.sine;
    // Twice the sine of half the angle from rest: that angle while it is small, with no inverse tangent.
    const double bend = std::copysign(std::sqrt(std::max(2 - 2 * cosine, sine * sine)), sine);
    const Vector first = fold.normals[0] * (fold.length / fold.squares[0]),
                 second = fold.normals[1] * (fold.length / fold.squares[1]);
    const Vector far_end = (first * glm::dot(fold.wings[0], fold.edge) + second * glm::dot(fold.wings[1], fold.edge)) *
                           (-1 / (fold.length * fold.length));
    const std::array unfolding = {first, second, -first - second - far_end, far_end};
    double give = hinge.compliance * per_square_second;
    for (size_t corner = 0; corner < 4; ++corner)
        give += inverse_masses_[hinge.points[corner]] * glm::dot(unfolding[corner], unfolding[corner]);
    const double torque = bend / give;
    for (size_t corner = 0; corner < 4; ++corner)
        points[hinge.points[corner]] += unfolding[corner] * (inverse_masses_[hinge.points[corner]] * torque);
}

void Fabric::constrain(double seconds, Vectors& points) const {
    const double per_square_second = 1 / (seconds * seconds);
    for (const std::vector<Hinge>& batch : hinges_)
        in_blocks(batch.size(), kBlock, [&](size_t index) { solve(batch[index], per_square_second, points); });
    for (const std::vector<Spring>& batch : springs_)
        in_blocks(batch.size(), kBlock, [&](size_t index) { solve(batch[index], per_square_second, points); });
}

void Fabric::damp(double share, Vectors& velocities) const {
    for (const std::vector<Spring>& batch : springs_) {
        for (const Spring& spring : batch) {
            const auto [first, second] = spring.points;
            const Vector impulse =
                (velocities[second] - velocities[first]) * (share / (inverse_masses_[first] + inverse_masses_[second]));
            velocities[first] += inverse_masses_[first] * impulse;
            velocities[second] -= inverse_masses_[second] * impulse;
        }
    }
}

}  // namespace supple::cloth
