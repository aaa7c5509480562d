#pragma once

#include <vector>

#include "learn/driver/regions.h"
#include "learn/network/teacher.h"

namespace supple::learn {

// The size of one region's network, and the length of its training.
struct Plan {
    Index inputs = 0;
    std::vector<Index> widths;
    Index outputs = 0;
    Schedule schedule;

    Index layer_bytes() const;
    size_t work() const;
};

// Small and quick, and the same for every region.
std::vector<Plan> plan_trials(const Examples& examples, const std::vector<Region>& regions);

// Shares about `layer_bytes` among the regions by the error that their trials left at each vertex.
std::vector<Plan> plan_training(const Examples& examples, const std::vector<Region>& regions, const Column& errors,
                                size_t layer_bytes, const Teacher& teacher);

}  // namespace supple::learn
