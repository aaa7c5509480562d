#pragma once

#include <cmath>
#include <vector>

#include "measure/frame_batches.h"
#include "measure/motion/props.h"

namespace supple {

// Means over vertices and frames. A step is how a vertex's offset from skinning changes from one frame of a shot to the
// next, as the anchor bone sees it.
struct MotionFigures {
    size_t frames = 0;
    double position_mm = 0, normals_degrees = 0;
    double step_error_mm = 0, velocity_error_mm_s = 0;
    double step_mm = 0, true_step_mm = 0;

    // Below 1 the model is damped, and above it jitters. NaN where nothing truly moves.
    double motion_kept() const { return true_step_mm > 0 ? step_mm / true_step_mm : NAN; }
};

// Of the vertices that are not pinned.
struct Penetration {
    double share = 0;    // more than a millimetre inside a prop
    double mean_mm = 0;  // of those
    double max_mm = 0;
};

struct MotionReport {
    size_t shots = 0;
    MotionFigures whole;
    // By the time since the shot began: up to one second, up to two, up to four and so on.
    std::vector<MotionFigures> by_time;
    Penetration penetration, true_penetration;  // if there are props
};

// One pass over the cache. `props` may be null.
MotionReport measure_motion(const Dataset& data, const Deformer& deformer, const Props* props, Progress& progress);

}  // namespace supple
