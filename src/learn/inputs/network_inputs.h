#pragma once

#include <span>

#include "learn/examples/examples.h"

namespace supple::learn {

// Of a standardised input.
constexpr float kInputSpread = 0.5F;

// The inputs of some controls side by side, and how a network sees them: (values - centres) * scales.
struct NetworkInputs {
    Table values;
    Column centres, scales;

    Table standardised() const { return (values.rowwise() - centres.transpose()) * scales.asDiagonal(); }
};

std::vector<uint32_t> all_controls(const Examples& examples);
Index input_count(const Examples& examples, std::span<const uint32_t> controls);
NetworkInputs gather_inputs(const Examples& examples, std::span<const uint32_t> controls);

}  // namespace supple::learn
