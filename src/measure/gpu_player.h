#pragma once

#include "measure/player.h"

namespace supple {

// From now on, the player's deltas come from a GPU. Returns its name. Throws Error.
std::string play_on_gpu(Player& player);

// Of one frame of a crowd, with normals if the model's skinning is linear, and otherwise deltas alone.
struct GpuTiming {
    std::string device;
    bool is_software = false, has_normals = false;
    double gpu_us = 0, cpu_us = 0;  // the passes with their upload, and writing the records
    double gap_mm = 0;              // the furthest that a vertex lies from the CPU's
};

// Throws Error.
GpuTiming time_on_gpu(const Player& player, const std::vector<Pose>& poses, size_t instances);

}  // namespace supple
