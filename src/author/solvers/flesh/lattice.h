#pragma once

#include "author/solvers/flesh/limbs.h"

namespace supple::flesh {

struct Cell {
    std::array<uint32_t, 8> nodes{};  // bit 0 of the index steps along x, bit 1 along y and bit 2 along z
    float fill = 0;                   // the share of it that is flesh
};

// Where a point of the mesh lies in a cell.
struct Embedding {
    uint32_t cell = 0;
    std::array<float, 8> shares{};  // of its nodes
};

// Cubes that fill a mesh. Limbs that only lie close, such as two legs, have cells and nodes of their own in one place.
struct Lattice {
    float cell_size = 0;
    std::vector<Point> nodes;
    std::vector<Weights> node_weights;
    std::vector<Cell> cells;
    std::vector<Weights> cell_weights;
    std::vector<Embedding> embeddings;  // for each point of the mesh

    Point centre(const Cell& cell) const { return nodes[cell.nodes[0]] + cell_size / 2; }
};

// Throws Error if the cells would be too many.
Lattice build_lattice(const Rig& rig, const WeldedMesh& mesh, std::span<const Limb> limbs, float cell_size);

}  // namespace supple::flesh
