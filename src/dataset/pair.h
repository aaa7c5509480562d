#pragma once

#include <functional>
#include <string>

#include "dataset/source.h"
#include "scene/cache.h"
#include "scene/rig.h"

namespace supple {

// The files of one clip, as messages name them.
struct PairNames {
    std::string rig, animation, cache;
};

// An animation, by frames that count from 0 and need not be whole.
struct Timeline {
    size_t frame_count = 0;
    double frames_per_second = 30;
    double start_seconds = 0;
    std::function<Pose(double frame)> pose;  // safe from several threads
};

// A sample of a cache, and the frame of the animation that it shows.
struct Moment {
    double frame = 0;
    size_t sample = 0;
};

// A rig, an animation and a cache that are said to belong together.
struct Pair {
    const Rig& rig;
    Timeline timeline;
    const Cache& cache;
    PairNames names;
    ClipOptions options;
};

}  // namespace supple
