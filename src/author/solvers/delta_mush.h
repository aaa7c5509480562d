#pragma once

#include "author/solvers/dual_skin.h"
#include "author/solvers/smoothing.h"

namespace supple {

// Smooths a posed surface, and gives back the detail that the same smoothing takes from it at rest (Mancewicz, Derksen,
// Rijpkema and Wilson, 2014). A rigid motion passes unchanged.
class DeltaMush {
public:
    // `distance` is in the mesh's units. With 0 it does nothing.
    DeltaMush(const WeldedMesh& mesh, float distance);

    void apply(PosedSkin& skin) const;

private:
    std::vector<glm::vec4> smoothed(std::span<const Point> points) const;

    Neighbours neighbours_;
    float steps_;
    std::vector<glm::vec4> smooth_rest_;
    std::vector<Point> detail_;
    std::vector<glm::mat3> turn_by_torque_;
};

}  // namespace supple
