#pragma once

#include <string>
#include <vector>

#include "base/progress.h"
#include "dataset/dataset.h"
#include "measure/player.h"

// What a game does to a physics model, and the training clips never did. All lengths are of deltas.
namespace supple {

struct StressPlan {
    size_t frames = 100'000;
    size_t speed = 3;  // frames of the input to each step
    std::vector<std::string> wind = {"*wind*"};
    uint64_t seed = 1;
};

constexpr double kStillSeconds = 5;
constexpr size_t kStressRates[] = {30, 60, 144};

struct StressReport {
    size_t jumps = 0, not_finite = 0, frames_outside = 0;
    // The longest delta over the longest in the caches, and the highest such ratio of any one vertex.
    double reach = 0, vertex_reach = 0;
    size_t furthest_vertex = 0;  // that one, in the model's order
    // The mean speed kStillSeconds after the input stopped, over that in the caches: the highest of several stops.
    double speed_left = 0;
    // The furthest that a vertex strays between kStressRates, over the furthest that any travels.
    double rate_gap = 0;
    bool replays_exactly = true;
};

// `input` has a pose for each step of the model, and may be the dataset's own. Throws Error.
StressReport stress_model(const Dataset& trained_on, const Player& player, std::span<const Pose> input,
                          const StressPlan& plan, Progress& progress);

}  // namespace supple
