#include "measure/model_errors.h"

#include "dataset/subset.h"
#include "measure/motion/rollout.h"

namespace supple {

Deformer played_on(const Dataset& data, const Player& player) {
    if (!player.is_physics()) return [&player](const Pose& pose, std::span<Point> out) { player.deform(pose, out); };
    return deformer_of(std::make_shared<Rollout>(player, data.poses(), find_shots(data)));
}

SkinningAndModel measure_model(const Dataset& data, const Player& player, Progress& progress) {
    const std::vector<ErrorFigures> errors =
        measure_errors(data, {skinning_alone(data.rig()), played_on(data, player)}, progress);
    return {errors[0], errors[1]};
}

SkinningAndModel measure_sample(const Dataset& data, const std::vector<size_t>& frames, const Player& player,
                                Progress& progress) {
    const std::vector<size_t> sample = even_sample(frames);
    const Deformer whole = played_on(data, player);
    const Deformer model = [&](const Dataset&, size_t index, std::span<Point> out) { whole(data, sample[index], out); };
    const std::vector<ErrorFigures> errors =
        measure_errors(subset(data, sample), {skinning_alone(data.rig()), model}, progress);
    return {errors[0], errors[1]};
}

}  // namespace supple
