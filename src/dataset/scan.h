#pragma once

#include <vector>

#include "base/progress.h"
#include "dataset/dataset.h"
#include "dataset/placement.h"

namespace supple {

// What one pass over a clip keeps of each frame.
struct FrameProbe {
    uint32_t not_finite = kNoPoint;      // the first such vertex
    double overshoot = 0;                // how much further the cache reaches than the skinned rig
    uint64_t hash = 0;                   // of the cache's own numbers
    std::vector<Point> skinned, cached;  // the probed vertices
};

struct Scan {
    std::vector<FrameProbe> frames;  // one for each of the clip's moments
    Rig probed;                      // the skin of those vertices alone
    double radius = 0;               // of the skinned rig
};

// Reads every moment of the clip once, and fills in its placements.
Scan scan_clip(const Pair& pair, const Standing& standing, Clip& clip, Progress& progress);

}  // namespace supple
