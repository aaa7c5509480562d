#pragma once

#include "dataset/character.h"

namespace supple {

struct PlayedFrames {
    std::vector<Pose> poses;
    std::vector<std::string> places;  // such as "frame 12 of run.fbx"
};

// Every take of the files, evenly thinned to about `most` frames. Where a file lists frames to train on, only those.
// Throws Error.
PlayedFrames play_all(const Character& character, std::span<const std::filesystem::path> files, size_t most,
                      Findings& findings);

}  // namespace supple
