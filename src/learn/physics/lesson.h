#pragma once

#include "learn/kinds/kind.h"
#include "learn/physics/gauges.h"
#include "learn/physics/modes.h"
#include "learn/physics/recurrence.h"

namespace supple::learn {

// With so many frames a larger model pays, and mirror images and strong noise no longer do.
constexpr Index kManyFrames = 40'000;

// A dataset as a physics model sees it.
struct MotionLesson {
    float steps_per_second = 0;
    Modes modes;
    Senses senses;
    Gauges gauges;
    Trajectories motion;
    std::vector<Index> widths;  // of the layers that suit it and the budget
    Index members = 1;          // networks that are trained apart, and averaged
    // The places after a reset. If the shots begin with no deltas, so does the model; otherwise it settles first.
    Column start;
    bool settles = false;
    float sleep_steps = 0;  // 0 for never
};

// Throws Error.
MotionLesson prepare_lesson(const Job& job, Random random, Findings& findings);

}  // namespace supple::learn
