#pragma once

#include <cstdint>
#include <vector>

#include "measure/player.h"

namespace supple {

constexpr size_t kMaxTimedInstances = 100'000;

// Medians for one character, on the calling thread.
struct Timing {
    double deform_us = 0;   // supple_evaluate
    double skin_us = 0;     // supple_skin, with the deltas if they apply before it
    double surface_us = 0;  // supple_surface_apply, if the model needs it
    uint32_t influences = 0;
    double step_us = 0;  // supple_step, for physics; deform_us includes one
};

// Times frames of `instances` characters. Each is in another of the rig's `poses`, and moves on every frame.
Timing time_model(const Player& player, const std::vector<Pose>& poses, size_t instances = 1);

// For want of an animation: every joint turned by up to 35 degrees, and every curve between 0 and 1.
std::vector<Pose> plausible_poses(const Rig& rig, size_t count, uint32_t seed = 1);

}  // namespace supple
