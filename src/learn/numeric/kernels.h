#pragma once

#include <cstddef>

namespace supple::learn {

struct AdamRates {
    float mean, square;  // how far each running average moves
    float step;
    float kept;  // of each weight, after decay
};

// The loops of training that BLAS does not cover.
struct Kernels {
    // units = a * b / sqrt(1 + a^2)
    void (*gate_forward)(const float* a, const float* b, float* units, ptrdiff_t count);
    // Replaces `a` and `b` by their slopes, given those of the units.
    void (*gate_backward)(float* a, float* b, const float* unit_slopes, ptrdiff_t count);
    void (*adam_step)(float* weights, const float* slopes, float* means, float* squares, ptrdiff_t count,
                      AdamRates rates);
};

// Those for the processor's widest vectors.
const Kernels& kernels();

}  // namespace supple::learn
