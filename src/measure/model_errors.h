#pragma once

#include "measure/errors.h"
#include "measure/player.h"

namespace supple {

struct SkinningAndModel {
    ErrorFigures skinning, model;
};

// The error before and after the model, from one pass over the cache.
inline SkinningAndModel measure_model(const Dataset& data, const Player& player, Progress& progress) {
    const Deformer model = [&](const Pose& pose, std::span<Point> out) { player.deform(pose, out); };
    const std::vector<ErrorFigures> errors = measure_errors(data, {skinning_alone(data.rig()), model}, progress);
    return {errors[0], errors[1]};
}

}  // namespace supple
