#pragma once

#include <span>
#include <vector>

#include "dataset/dataset.h"
#include "scene/frame_range.h"

namespace supple {

// For each pose, whether the skin jumps to it. Poses that are no motion at all are all cuts.
std::vector<bool> find_cuts(const Rig& rig, std::span<const Pose> poses);

// Frames that follow one another evenly, with no cut.
struct Shot {
    FrameRange frames;
    double step_seconds = 0;
};

std::vector<Shot> find_shots(const Rig& rig, std::span<const Pose> poses, double step_seconds);
// These also end with each clip, and where frames are left out.
std::vector<Shot> find_shots(const Dataset& data);

}  // namespace supple
