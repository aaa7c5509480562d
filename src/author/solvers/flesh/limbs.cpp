#include "author/solvers/flesh/limbs.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "scene/transform.h"

namespace supple::flesh {
namespace {

// Calls visit(bone, point, area) for each share of the surface that a bone carries.
template <class Visit>
void for_each_share(const WeldedMesh& mesh, Visit visit) {
    for (const Triangle& triangle : mesh.triangles) {
        const float area = glm::length(normal_of(triangle, mesh.points)) / 6;
        for (const uint32_t corner : triangle) {
            // Squared, so that the fringe of a bone's weights counts for little.
            for (const auto& [bone, weight] : mesh.weights[corner])
                visit(bone, mesh.points[corner], area * weight * weight);
        }
    }
}

}  // namespace

float Limb::distance(const Point& point) const {
    float nearest = glm::distance(point, joint);
    for (const Point& end : ends)
        nearest = std::min(nearest, glm::distance(point, nearest_on_segment(joint, end, point)));
    return nearest;
}

std::vector<Limb> find_limbs(const Rig& rig, const WeldedMesh& mesh) {
    std::vector<float> areas(rig.bones.size());
    std::vector centres(rig.bones.size(), Point(0));
    for_each_share(mesh, [&](uint32_t bone, const Point& point, float area) {
        areas[bone] += area;
        centres[bone] += area * point;
    });
    std::vector<Limb> limbs(rig.bones.size());
    for (size_t bone = limbs.size(); bone-- > 0;) {
        Limb& limb = limbs[bone];
        const auto& [name, parent, inverse_bind] = rig.bones[bone];
        if (is_invertible(inverse_bind)) limb.joint = Point(glm::inverse(inverse_bind)[3]);
        if (limb.ends.empty() && areas[bone] > 0) limb.ends = {glm::mix(limb.joint, centres[bone] / areas[bone], 1.5F)};
        if (parent >= 0 && !limb.ends.empty()) limbs[parent].ends.push_back(limb.joint);
    }
    for_each_share(mesh, [&](uint32_t bone, const Point& point, float area) {
        if (area > 0) limbs[bone].radius += limbs[bone].distance(point) * area / areas[bone];
    });
    return limbs;
}

}  // namespace supple::flesh
