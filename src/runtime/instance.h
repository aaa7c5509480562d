#pragma once

#include "runtime/kernels.h"
#include "runtime/model.h"

namespace supple::runtime {

// How the next pose follows the last. They are floats, as is all of a saved state.
struct Pending {
    float has_played = 0, teleports = 0, settle_seconds = 0;
};

// These are of all parts.
size_t state_floats(const supple_model& model);
size_t shown_count(const supple_model& model);
size_t instance_bytes(const supple_model& model);

}  // namespace supple::runtime

struct alignas(SUPPLE_MODEL_ALIGNMENT) supple_instance {
    const supple_model* model;
    const supple::runtime::Kernels* kernels;
    supple::runtime::Scratch scratch;
    // These three have each part's share in turn.
    supple::runtime::Reading* readings;
    int16_t* inputs;
    float* state;  // the weights of its key poses, or its motion
    supple::runtime::Pending pending;
    float weight = 1, level = 0;
    supple::runtime::Shown last, before;
    bool follows_on = false;  // the next frame follows the last
    bool has_before = false;
};
