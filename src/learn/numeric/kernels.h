#pragma once

#include <cstddef>

// The loops of training that BLAS does not cover, on the processor's widest vectors.
namespace supple::learn {

// units = a * b / sqrt(1 + a^2)
void gate_forward(const float* a, const float* b, float* units, ptrdiff_t count);
// Replaces `a` and `b` by their slopes, given those of the units.
void gate_backward(float* a, float* b, const float* unit_slopes, ptrdiff_t count);

struct AdamRates {
    float mean, square;  // how far each running average moves
    float step;
};

// Updates the running averages, and replaces each slope by the step to take.
void adam_step(float* slopes, float* means, float* squares, ptrdiff_t count, AdamRates rates);

}  // namespace supple::learn
