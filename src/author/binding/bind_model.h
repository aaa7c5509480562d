#pragma once

#include <optional>

#include "dataset/character.h"
#include "measure/player.h"

namespace supple {

struct BindOptions {
    bool transfers = false;          // to another topology
    std::optional<double> reach_mm;  // for that: how far a vertex may lie from the trained surface
};

struct BoundModel {
    std::string bytes;
    size_t bound_vertices = 0;
    double furthest_mm = 0;  // of those, from their sources
    Findings findings;
};

// The player's model for another export of its character, or a lower mesh of it. A mesh of which most lies elsewhere is
// left still. Throws Error.
BoundModel bind_model(const Player& player, const Character& target, const BindOptions& options);

}  // namespace supple
