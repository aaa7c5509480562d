#include "author/solvers/delta_mush.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

namespace supple {
namespace {

// Where smoothing leaves less than this of the squared edges, as at a fingertip, the detail turns with the bones.
constexpr float kCollapsed = 0.02F;

}  // namespace

DeltaMush::DeltaMush(const WeldedMesh& mesh, float distance)
    : neighbours_(find_neighbours(mesh.points, mesh.faces)),
      steps_(steps_to_spread(neighbours_, distance)),
      smooth_rest_(smoothed(mesh.points)) {
    for (uint32_t point = 0; point < mesh.points.size(); ++point) {
        detail_.push_back(mesh.points[point] - mesh.points[0] - Point(smooth_rest_[point]));
        glm::dmat3 inertia(1e-12 * mesh.size * mesh.size);
        for (const uint32_t other : neighbours_.of(point)) {
            const glm::dvec3 edge(smooth_rest_[other] - smooth_rest_[point]),
                rough(mesh.points[other] - mesh.points[point]);
            inertia +=
                glm::dmat3(glm::dot(edge, edge) + kCollapsed * glm::dot(rough, rough)) - glm::outerProduct(edge, edge);
        }
        turn_by_torque_.emplace_back(glm::inverse(inertia));
    }
}

// From the first point, so that little precision is lost far from the origin. Four floats add in one instruction.
std::vector<glm::vec4> DeltaMush::smoothed(std::span<const Point> points) const {
    std::vector<glm::vec4> values(points.size());
    for (size_t point = 0; point < points.size(); ++point) values[point] = glm::vec4(points[point] - points[0], 0);
    smooth(neighbours_, steps_, values);
    return values;
}

void DeltaMush::apply(PosedSkin& skin) const {
    if (steps_ == 0) return;
    const Point origin = skin.points[0];
    const std::vector<glm::vec4> smooth_now = smoothed(skin.points);
    for (uint32_t point = 0; point < skin.points.size(); ++point) {
        // The detail takes the bones' matrix, and whatever turn of the smooth surface that leaves out.
        const glm::mat3 bones(skin.matrices[point]);
        Point torque(0);
        if (std::abs(glm::determinant(bones)) > 1e-9F) {
            const glm::mat3 back = glm::inverse(bones);
            for (const uint32_t other : neighbours_.of(point)) {
                torque += glm::cross(Point(smooth_rest_[other] - smooth_rest_[point]),
                                     back * Point(smooth_now[other] - smooth_now[point]));
            }
        }
        const glm::quat turn = glm::normalize(glm::quat(1, turn_by_torque_[point] * torque / 2.0F));
        skin.points[point] = origin + (Point(smooth_now[point]) + bones * (turn * detail_[point]));
    }
}

}  // namespace supple
