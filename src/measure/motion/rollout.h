#pragma once

#include <memory>
#include <vector>

#include "measure/frame_batches.h"
#include "measure/motion/cuts.h"
#include "measure/player.h"

namespace supple {

// A model with state, played freely through each shot. Its frames can then be read in any order, from several threads.
// The player and the poses must outlive it.
class Rollout {
public:
    Rollout(const Player& player, std::span<const Pose> poses, std::vector<Shot> shots);

    // `frame` need not be whole, nor within the poses.
    void deform(double frame, const Pose& pose, std::span<Point> out) const;
    // Frames whose inputs lay well outside the model's training.
    size_t outside_count() const { return outside_count_; }

private:
    const Player& player_;
    std::span<const Pose> poses_;
    std::vector<Shot> shots_;
    size_t stride_;
    std::vector<std::vector<std::vector<std::byte>>> states_;  // for each shot, before every stride_ frames
    size_t outside_count_ = 0;
};

// For the dataset whose poses were rolled out.
Deformer deformer_of(std::shared_ptr<const Rollout> rollout);

}  // namespace supple
