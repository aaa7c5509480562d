#pragma once

#include <filesystem>

#include "author/posing/sampling.h"

namespace supple {

struct Clock {
    double frames_per_second = 30;
    int64_t first_frame = 0;
};

// Refuses an extension other than .fbx, .glb or .csv. Throws Error.
void check_pose_file(const std::filesystem::path& file);

// The rig with the sequence as its one take, or a table of the parameters that move. Beside an animation goes the list
// of frames to train on, if those are not all. Throws Error.
void write_poses(const std::filesystem::path& file, const Posable& posable, const Sequence& sequence,
                 const Clock& clock, Findings& findings);

}  // namespace supple
