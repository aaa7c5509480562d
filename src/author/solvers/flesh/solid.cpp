#include "author/solvers/flesh/solid.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace supple::flesh {
namespace {

// A point is inside if the surface winds around it as seen from this many of six sides. A tube with open ends gives
// four.
constexpr uint8_t kLeastVotes = 4;

struct Crossing {
    double place = 0;
    int sign = 0;
};

class Votes {
public:
    Votes(const WeldedMesh& mesh, const Point& origin, float spacing, const glm::ivec3& counts)
        : counts_(counts), votes_(index({0, 0, counts.z})) {
        // Off the centres by a hair, so that no line runs along an edge of a regular mesh.
        const glm::dvec3 centre(0.5 + 1.234e-5, 0.5 - 2.718e-5, 0.5 + 0.577e-5);
        for (const Point& point : mesh.points) points_.push_back(glm::dvec3(point - origin) / double{spacing} - centre);
        for (int axis = 0; axis < 3; ++axis) vote_along(axis, mesh.triangles);
    }

    bool is_inside(const glm::ivec3& cube) const { return votes_[index(cube)] >= kLeastVotes; }

private:
    size_t index(const glm::ivec3& cube) const {
        return (static_cast<size_t>(cube.z) * counts_.y + cube.y) * counts_.x + cube.x;
    }

    // For each line of cubes along the axis.
    std::vector<std::vector<Crossing>> crossings(int axis, std::span<const Triangle> triangles) const {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        std::vector<std::vector<Crossing>> lines(static_cast<size_t>(counts_[u]) * counts_[v]);
        for (const Triangle& triangle : triangles) {
            const glm::dvec3 &a = points_[triangle[0]], &b = points_[triangle[1]], &c = points_[triangle[2]];
            const glm::ivec3 low(glm::ceil(glm::min(a, glm::min(b, c)))), high(glm::floor(glm::max(a, glm::max(b, c))));
            for (int j = low[v]; j <= high[v]; ++j) {
                for (int i = low[u]; i <= high[u]; ++i) {
                    const auto side = [&](const glm::dvec3& from, const glm::dvec3& to) {
                        return (from[u] - i) * (to[v] - j) - (from[v] - j) * (to[u] - i);
                    };
                    const double of_a = side(b, c), of_b = side(c, a), of_c = side(a, b), sum = of_a + of_b + of_c;
                    if (of_a * sum <= 0 || of_b * sum <= 0 || of_c * sum <= 0) continue;
                    lines[static_cast<size_t>(j) * counts_[u] + i].push_back(
                        {(of_a * a[axis] + of_b * b[axis] + of_c * c[axis]) / sum, sum > 0 ? 1 : -1});
                }
            }
        }
        return lines;
    }

    void vote_along(int axis, std::span<const Triangle> triangles) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        int number = 0;
        for (std::vector<Crossing>& line : crossings(axis, triangles)) {
            glm::ivec3 cube(0);
            cube[u] = number % counts_[u];
            cube[v] = number++ / counts_[u];
            std::ranges::sort(line, {}, &Crossing::place);
            int before = 0, all = 0;
            for (const Crossing& crossing : line) all += crossing.sign;
            for (auto next = line.begin(); !line.empty() && cube[axis] < counts_[axis]; ++cube[axis]) {
                for (; next != line.end() && next->place < cube[axis]; ++next) before += next->sign;
                votes_[index(cube)] += (before != 0 ? 1 : 0) + (before != all ? 1 : 0);
            }
        }
    }

    glm::ivec3 counts_;
    std::vector<uint8_t> votes_;
    std::vector<glm::dvec3> points_;  // the cubes' centres are at whole numbers
};

}  // namespace

std::vector<Point> points_inside(const WeldedMesh& mesh, const Point& origin, float spacing, const glm::ivec3& counts) {
    const Votes votes(mesh, origin, spacing, counts);
    std::vector<Point> inside;
    for (int z = 0; z < counts.z; ++z) {
        for (int y = 0; y < counts.y; ++y) {
            for (int x = 0; x < counts.x; ++x) {
                if (votes.is_inside({x, y, z})) inside.push_back(origin + (Point(x, y, z) + 0.5F) * spacing);
            }
        }
    }
    return inside;
}

}  // namespace supple::flesh
