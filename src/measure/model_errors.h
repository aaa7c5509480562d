#pragma once

#include "measure/errors.h"
#include "measure/player.h"

namespace supple {

struct SkinningAndModel {
    ErrorFigures skinning, model;
};

// The model on this dataset's frames. Physics rolls out freely from the first frame of each shot; any other model is
// shown each pose by itself. The dataset and the player must outlive it.
Deformer played_on(const Dataset& data, const Player& player);

// The error before and after the model, from one pass over the cache.
SkinningAndModel measure_model(const Dataset& data, const Player& player, Progress& progress);
// The same on a few hundred of these frames.
SkinningAndModel measure_sample(const Dataset& data, const std::vector<size_t>& frames, const Player& player,
                                Progress& progress);

}  // namespace supple
