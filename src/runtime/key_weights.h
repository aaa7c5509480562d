#pragma once

#include <cstdint>
#include <span>

#include "runtime/sections.h"

namespace supple::runtime {

inline format::KeyBlending blending_of(const Sections& file, const format::Layer& layer) {
    const size_t first = size_t{layer.first_constant} + layer.product.rows;
    return {file.constants[first], file.constants[first + 1]};
}

// Turns the distances to key poses into weights, which are continuous in them. A key has all the weight at its own
// pose, and none once it is `width` farther than the nearest. The sum falls from one to a half as the nearest key
// recedes to `width`, since the wrinkles of a distant pose are likelier wrong than right. The trainer uses this too.
void weigh_keys(std::span<float> distances, float width);

// What the instance remembers of a part's layers.
struct Fade {
    float* weights;
    float elapsed_seconds;  // 0 is a cut
};

// Finishes a layer of kind kNearest, given the product of each key with the values that it reads.
void run_nearest(const Sections& file, const format::Layer& layer, const int16_t* values, float* products, Fade& fade,
                 int16_t* outputs);

}  // namespace supple::runtime
