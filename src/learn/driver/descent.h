#pragma once

#include <vector>

#include "learn/driver/network.h"

namespace supple::learn {

// Rows past `training_count` are for validation. Targets are near unit length.
struct Lesson {
    Table inputs;
    Table targets;
    Index training_count = 0;
};

// Mean squared errors.
struct Checkpoint {
    float training = 0;
    float validation = 0;  // zero without validation frames
};

// Trains for `steps` batches, and returns the errors at `checkpoints` even intervals, the last at the end.
std::vector<Checkpoint> descend(Network& network, const Lesson& lesson, int steps, int checkpoints, Random& random);

}  // namespace supple::learn
