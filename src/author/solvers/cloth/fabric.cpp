#include "author/solvers/cloth/fabric.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "author/solvers/blocks.h"

namespace supple::cloth {
namespace {

// Woven cloth gives far more easily along the bias: this is against its stretch.
constexpr double kShear = 0.02;
constexpr size_t kBlock = 4096;

using Edge = std::pair<uint32_t, uint32_t>;

template <size_t kPoints>
struct Constraint {
    std::array<uint32_t, kPoints> points{};
    std::array<double, kPoints / 2> rest{};
    double compliance = 0;
};

template <size_t kPoints>
void append(const Constraint<kPoints>& constraint, const std::vector<double>& inverse_masses, Batch<kPoints>& batch) {
    for (size_t i = 0; i < kPoints; ++i) {
        batch.points[i].push_back(constraint.points[i]);
        batch.inverse_masses[i].push_back(inverse_masses[constraint.points[i]]);
    }
    for (size_t i = 0; i < kPoints / 2; ++i) batch.rest[i].push_back(constraint.rest[i]);
    batch.compliances.push_back(constraint.compliance);
}

// Leaves out those that cannot move.
template <size_t kPoints>
std::vector<Batch<kPoints>> in_batches(std::vector<Constraint<kPoints>> left,
                                       const std::vector<double>& inverse_masses) {
    std::erase_if(left, [&](const Constraint<kPoints>& constraint) {
        return std::ranges::all_of(constraint.points, [&](uint32_t point) { return inverse_masses[point] == 0; });
    });
    std::vector<Batch<kPoints>> batches;
    while (!left.empty()) {
        std::vector<bool> is_taken(inverse_masses.size());
        Batch<kPoints>& batch = batches.emplace_back();
        Constraint<kPoints> last;
        std::erase_if(left, [&](const Constraint<kPoints>& constraint) {
            if (std::ranges::any_of(constraint.points, [&](uint32_t point) -> bool { return is_taken[point]; }))
                return false;
            for (const uint32_t point : constraint.points) is_taken[point] = true;
            append(last = constraint, inverse_masses, batch);
            return true;
        });
        batch.count = batch.compliances.size();
        while (batch.compliances.size() % batch.kPadding != 0) append(last, inverse_masses, batch);
    }
    return batches;
}

Constraint<4> hinge_at_rest(const std::array<uint32_t, 4>& corners, const Vectors& rest, double bending) {
    const Vector edge = rest[corners[3]] - rest[corners[2]], far_wing = rest[corners[1]] - rest[corners[2]];
    const Vector first = glm::cross(edge, rest[corners[0]] - rest[corners[2]]), second = glm::cross(far_wing, edge);
    const double length = glm::length(edge), areas = std::max(glm::length(first) * glm::length(second), 1e-30);
    return {corners,
            {glm::dot(first, second) / areas, -glm::dot(first, far_wing) * length / areas},
            (glm::length(first) + glm::length(second)) / (2 * bending * length * length)};
}

template <size_t kPoints, class Solve>
void solve_batches(const std::vector<Batch<kPoints>>& batches, Solve solve, double seconds, Vectors& points) {
    for (const Batch<kPoints>& batch : batches) {
        in_blocks((batch.count + kBlock - 1) / kBlock, 1, [&](size_t block) {
            solve(batch, block * kBlock, std::min(batch.count, (block + 1) * kBlock), 1 / (seconds * seconds),
                  &points[0].x);
        });
    }
}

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
    std::vector<Constraint<2>> springs;
    for (const auto& [edge, energy] : energies) {
        const double length = glm::distance(sheet.rest[edge.first], sheet.rest[edge.second]);
        if (length > 0 && energy > 0)
            springs.push_back({{edge.first, edge.second}, {length}, length * length / energy});
    }
    springs_ = in_batches(std::move(springs), inverse_masses_);
}

void Fabric::add_hinges(const Sheet& sheet, double bending) {
    std::map<Edge, uint32_t> wings;
    std::vector<Constraint<4>> hinges;
    for (const Triangle& triangle : sheet.triangles) {
        for (size_t side = 0; side < 3; ++side) {
            const Edge edge = std::minmax(triangle[side], triangle[(side + 1) % 3]);
            const uint32_t wing = triangle[(side + 2) % 3], other = wings.try_emplace(edge, wing).first->second;
            if (other == wing) continue;
            hinges.push_back(hinge_at_rest({other, wing, edge.first, edge.second}, sheet.rest, bending));
        }
    }
    hinges_ = in_batches(std::move(hinges), inverse_masses_);
}

void Fabric::constrain(double seconds, Vectors& points) const {
    solve_batches(hinges_, constraint_kernels().solve_hinges, seconds, points);
    solve_batches(springs_, constraint_kernels().solve_springs, seconds, points);
}

void Fabric::damp(double share, Vectors& velocities) const {
    for (const Springs& batch : springs_) {
        for (size_t spring = 0; spring < batch.count; ++spring) {
            const size_t first = batch.points[0][spring], second = batch.points[1][spring];
            const Vector impulse =
                (velocities[second] - velocities[first]) * (share / (inverse_masses_[first] + inverse_masses_[second]));
            velocities[first] += inverse_masses_[first] * impulse;
            velocities[second] -= inverse_masses_[second] * impulse;
        }
    }
}

}  // namespace supple::cloth
