#pragma once

#include "author/solvers/cloth/cloth.h"
#include "author/solvers/welded_mesh.h"

// Lengths are in metres.
namespace supple::cloth {

using Vector = glm::dvec3;
using Vectors = std::vector<Vector>;

// Part of a rig's surface.
struct Sheet {
    std::vector<uint32_t> vertices;  // the rig's, for each point
    Vectors rest;
    Faces faces;
    std::vector<Triangle> triangles;
};

// A rig, parted into what is simulated and what that collides with.
struct Garment {
    static constexpr uint32_t kSkinned = UINT32_MAX;

    Sheet cloth, body;
    std::vector<float> pins;          // for each point of the cloth; 1 follows the skinning
    std::vector<uint32_t> points_of;  // for each vertex, its point of the cloth, or kSkinned
    double size = 0;                  // the longest side of the cloth's box
};

// Throws Error if nothing is free to move.
Garment find_garment(const Rig& rig, const ClothSettings& settings);

Vector up_of(const Space& space);

}  // namespace supple::cloth
