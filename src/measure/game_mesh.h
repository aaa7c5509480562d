#pragma once

#include "measure/padded_skin.h"
#include "measure/player.h"

namespace supple {

// A player's rig as an engine would hold it: in the model's order, units and axes.
struct GameMesh {
    std::vector<Point> rest, normals, tangents;
    std::vector<uint32_t> corners;
    PaddedSkin skin;
    runtime::Geometry geometry;
};

// Rigs are read without normals, so these are smooth, and the tangents arbitrary. The player must outlive it.
// Throws Error.
GameMesh make_game_mesh(const Player& player);

// Whether supple_deform can play the model.
bool is_linear(const runtime::Model& model);

}  // namespace supple
