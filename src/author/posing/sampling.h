#pragma once

#include <functional>

#include "author/posing/pose_space.h"

namespace supple {

struct Sampling {
    size_t count = 15'000;  // of all poses
    double active_share = 0.75;
    uint64_t seed = 1;
    bool rest_first = true;
    size_t sweep_steps = 0;  // in which each mover first goes through its range alone
};

struct Sampled {
    std::vector<Values> poses;
    size_t redrawn = 0;  // random poses that were refused at first
};

// Random poses are drawn again while `refuses` does, if it is set. Throws Error.
Sampled sample_poses(const PoseSpace& space, const Values& rest, const Sampling& sampling,
                     const std::function<bool(const Values&)>& refuses);

// The frames of a take, and which of them to train on.
struct Sequence {
    std::vector<Values> frames;
    std::vector<size_t> train_on;

    // Eases into the pose over `transition` frames between, and then stays for `hold` more.
    void add(const Values& pose, size_t transition = 0, size_t hold = 0);
};

}  // namespace supple
