#pragma once

#include "author/solvers/welded_mesh.h"

namespace supple::flesh {

// The centres of the cubes of a grid that lie inside the mesh, which may be open, in parts that overlap, or inside out.
// The grid starts at `origin` and has `counts` cubes of side `spacing`, which hold the whole mesh.
std::vector<Point> points_inside(const WeldedMesh& mesh, const Point& origin, float spacing, const glm::ivec3& counts);

}  // namespace supple::flesh
