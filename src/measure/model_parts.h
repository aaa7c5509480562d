#pragma once

#include "measure/player.h"
#include "measure/seams.h"

namespace supple {

// The pieces of a model that were fitted apart, as labels for the vertices of the player's rig.
struct ModelParts {
    Partition patches;
    Partition regions;  // patches that one network drives
};

ModelParts model_parts(const Player& player);

// How many models were joined into this one.
size_t part_count(const runtime::Model& model);

}  // namespace supple
