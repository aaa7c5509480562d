#pragma once

#include "runtime/kernels.h"
#include "runtime/model.h"

namespace supple::runtime {

// How the next pose follows the last. They are floats, as is all of a saved state.
struct Pending {
    float has_played = 0, teleports = 0, settle_seconds = 0;
};

// Of all parts.
size_t state_floats(const supple_model& model);

}  // namespace supple::runtime

struct alignas(SUPPLE_MODEL_ALIGNMENT) supple_instance {
    const supple_model* model;
    const supple::runtime::Kernels* kernels;
    supple::runtime::Scratch scratch;
    float* state;  // for each part in turn, the weights of its key poses or its motion
    supple::runtime::Pending pending;
    float weight = 1;
};
