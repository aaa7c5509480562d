#pragma once

#include <cstdint>
#include <filesystem>

#include "base/progress.h"

namespace supple {

struct DemoOptions {
    // Grid cells from sole to ear, 16 to 400. 58 gives about 5,000 vertices, and half of it a quarter as many.
    int resolution = 58;
    size_t train_frames = 2000;
    size_t test_frames = 120;
    uint64_t seed = 1;
};

struct DemoFiles {
    std::filesystem::path rig;
    std::filesystem::path train_animation, train_cache;  // the rest pose, then random poses
    std::filesystem::path test_animation, test_cache;    // one continuous take
};

// Writes a bear with linear skinning as rig.fbx, and its costlier deformation as train.fbx with train.abc and test.fbx
// with test.abc; all in centimetres, Y up. The same options give the same files. Throws Error.
DemoFiles write_demo(const std::filesystem::path& folder, const DemoOptions& options, Progress& progress);

}  // namespace supple
