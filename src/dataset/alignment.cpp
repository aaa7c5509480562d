#include "dataset/alignment.h"

#include <fmt/core.h>

#include <cmath>
#include <glm/matrix.hpp>

namespace supple {
namespace {

int coordinate_of(Axis axis) { return static_cast<int>(axis) / 2; }
bool is_negative(Axis axis) { return static_cast<int>(axis) % 2 == 1; }
Axis make_axis(int coordinate, bool negative) { return static_cast<Axis>(coordinate * 2 + (negative ? 1 : 0)); }
double factor(const Alignment& alignment, int row) {
    return is_negative(alignment.axes[row]) ? -alignment.scale : alignment.scale;
}

}  // namespace

Alignment alignment_between(const Space& from, const Space& to) {
    Alignment alignment;
    const double scale = from.metres_per_unit / to.metres_per_unit;
    if (std::abs(scale - 1) > 1e-6) alignment.scale = scale;
    const auto map = [&](Axis source, Axis target) {
        alignment.axes[coordinate_of(target)] =
            make_axis(coordinate_of(source), is_negative(source) != is_negative(target));
    };
    map(from.right, to.right);
    map(from.up, to.up);
    map(from.front, to.front);
    return alignment;
}

Alignment inverse(const Alignment& alignment) {
    Alignment back{.scale = 1 / alignment.scale};
    for (int row = 0; row < 3; ++row) {
        back.axes[coordinate_of(alignment.axes[row])] = make_axis(row, is_negative(alignment.axes[row]));
    }
    return back;
}

glm::dmat3 to_matrix(const Alignment& alignment) {
    glm::dmat3 matrix(0);
    for (int row = 0; row < 3; ++row) matrix[coordinate_of(alignment.axes[row])][row] = factor(alignment, row);
    return matrix;
}

bool mirrors(const Alignment& alignment) { return glm::determinant(to_matrix(alignment)) < 0; }

std::string to_text(const Alignment& alignment) {
    constexpr std::array<const char*, 6> kNames = {"x", "-x", "y", "-y", "z", "-z"};
    const auto name = [&](int row) { return kNames[static_cast<size_t>(alignment.axes[row])]; };
    const std::string scale = alignment.scale == 1 ? "" : fmt::format("{:.6g} * ", alignment.scale);
    return fmt::format("{}({}, {}, {})", scale, name(0), name(1), name(2));
}

void align(const Alignment& alignment, std::span<Point> points) {
    if (alignment == Alignment{}) return;
    const Point factors(factor(alignment, 0), factor(alignment, 1), factor(alignment, 2));
    const int x = coordinate_of(alignment.axes[0]);
    const int y = coordinate_of(alignment.axes[1]);
    const int z = coordinate_of(alignment.axes[2]);
    auto* values = reinterpret_cast<float*>(points.data());
    for (Point& point : points) {
        point = Point(values[x], values[y], values[z]) * factors;
        values += 3;
    }
}

void align(const Alignment& alignment, std::span<SkinningMatrix> matrices) {
    if (alignment == Alignment{}) return;
    const glm::mat3 turn(to_matrix({.axes = alignment.axes}));
    for (SkinningMatrix& matrix : matrices) {
        const glm::mat3 axes = turn * glm::mat3(matrix) * glm::transpose(turn);
        matrix = SkinningMatrix(axes[0], axes[1], axes[2], turn * matrix[3] * static_cast<float>(alignment.scale));
    }
}

}  // namespace supple
