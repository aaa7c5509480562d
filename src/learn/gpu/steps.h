#pragma once

#include "learn/network/descent.h"
#include "learn/numeric/kernels.h"

namespace supple::learn {

struct Gpu;

// Some steps of a descent, drawn up beforehand.
struct Steps {
    std::vector<uint32_t> dealt;  // the frames of each batch in turn
    std::vector<AdamRates> rates;
    float soft_error = 0;
};

// False for a network so large that the CPU is the better place for it.
bool suits_gpu(const Network& network, const Schedule& schedule);

// `frames` has a column for each: its inputs, then its targets. Throws Error.
void take_steps(const Gpu& gpu, const Steps& steps, const Table& frames, const Schedule& schedule, Descent& descent);

}  // namespace supple::learn
