#pragma once

#include "author/solvers/flesh/lattice.h"

// Lengths are in cells, and the tissue's shear modulus is 1.
namespace supple::flesh {

// What acts on the tissue.
struct Load {
    std::vector<Point> goals;    // to which a spring pulls each node
    std::vector<float> springs;  // their stiffness
    std::vector<float> volumes;  // that each cell tries to keep
};

// Moves the nodes to the least energy of the springs and of a stable Neo-Hookean solid (Smith, de Goes and Kim, 2018).
// `firmness` is its resistance to a change of volume. It stops when no node is more than about `tolerance` out.
void relax(std::span<const Cell> cells, const Load& load, float firmness, float tolerance, std::vector<Point>& nodes);

}  // namespace supple::flesh
