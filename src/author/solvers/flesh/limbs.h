#pragma once

#include "author/solvers/welded_mesh.h"

namespace supple::flesh {

// A bone as it lies in the mesh at rest.
struct Limb {
    Point joint{0};
    std::vector<Point> ends;  // the joints of its children; without any, the far end of its skin
    float radius = 0;         // of its skin; 0 if it has none

    float distance(const Point& point) const;
};

// For each bone.
std::vector<Limb> find_limbs(const Rig& rig, const WeldedMesh& mesh);

}  // namespace supple::flesh
