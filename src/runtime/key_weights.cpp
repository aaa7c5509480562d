#include "runtime/key_weights.h"

#include <algorithm>
#include <cmath>

#include "runtime/senses.h"

namespace supple::runtime {
namespace {

// Keeps the weights finite at a key. There, the weight of another that is one level away rounds to nothing.
constexpr float kLeastDistance = 0.005F;

// Nearly exp(-3 * share), in arithmetic that every machine rounds alike.
float left_after(float share) {
    const float x = 3 * std::min(share, 1e3F) / 4;
    const float quarter = 1 / (1 + x * (1 + x * (0.5F + x / 6)));
    return quarter * quarter * quarter * quarter;
}

void follow(std::span<float> weights, float seconds, Fade& fade) {
    // Far below what an output shows, and above the denormals that a fade would sink into.
    constexpr float kNothing = 1e-7F;
    const float left = fade.elapsed_seconds > 0 ? left_after(fade.elapsed_seconds / seconds) : 0;
    for (float& weight : weights) {
        weight += (*fade.weights - weight) * left;
        *fade.weights++ = weight > kNothing ? weight : 0;
    }
}

}  // namespace

// Inverse distance weighting with a limited reach (Franke and Nielson 1980), where the reach starts at the nearest key
// so that no pose is left without one.
void weigh_keys(std::span<float> distances, float width) {
    const float nearest = std::ranges::min(distances);
    float sum = 0;
    for (float& number : distances) {
        const float reach = std::max(0.0F, 1 - (number - nearest) / width);
        const float share = reach * (nearest + kLeastDistance) / (number + kLeastDistance);
        sum += number = share * share;
    }
    const float remoteness = nearest / width;
    const float scale = 1 / (sum * (1 + remoteness * remoteness));
    for (float& weight : distances) weight *= scale;
}

void run_nearest(const Sections& file, const format::Layer& layer, const int16_t* values, float* products, Fade& fade,
                 int16_t* outputs) {
    constexpr float kLevel = 1 / format::kValuesPerKeyLevel;
    const format::Span read = file.spans[layer.product.first_span];
    int64_t sum = 0;
    for (const int64_t value : std::span(values + read.first, read.count)) sum += value * value;
    const float pose_squared = static_cast<float>(sum) * kLevel * kLevel;

    const std::span keys(products, layer.product.rows);
    const float* key_squared = &file.constants[layer.first_constant];
    for (float& key : keys) key = std::sqrt(std::max(0.0F, pose_squared + *key_squared++ - 2 * kLevel * key));
    const format::KeyBlending blending = blending_of(file, layer);
    weigh_keys(keys, blending.width);
    if (blending.seconds > 0) follow(keys, blending.seconds, fade);
    // A restored state may hold any weight.
    for (const float weight : keys) *outputs++ = static_cast<int16_t>(held(weight, 0, 1.5F) * format::kConstantValue);
}

}  // namespace supple::runtime
