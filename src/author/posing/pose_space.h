#pragma once

#include "author/posing/config.h"
#include "author/posing/posable.h"
#include "dataset/finding.h"

namespace supple {

struct Range {
    size_t parameter = 0;
    float least = 0, most = 0;
};

// Parameters that move together: all are at the same share of their ranges. Most have one.
using Mover = std::vector<Range>;

// A config, applied to one rig.
struct PoseSpace {
    Values usual;  // of every parameter, while it is not active
    std::vector<Mover> movers;

    // `share` is from 0 to 1.
    static void set(const Mover& mover, double share, Values& values);
};

// Adds the config's further controls to `posable`. With `only`, the parameters that it does not name stay at their
// usual values. Throws Error.
PoseSpace apply_config(const PoseConfig& config, const std::vector<std::string>& only, Posable& posable,
                       Findings& findings);

}  // namespace supple
