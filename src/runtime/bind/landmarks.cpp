#include "runtime/bind/landmarks.h"

#include <algorithm>
#include <cmath>

namespace supple::runtime {

size_t choose_landmarks(const float* rest, size_t stride, size_t count, format::Landmark* landmarks) {
    const size_t chosen = std::min<size_t>(count, format::kLandmarks);
    for (size_t i = 0; i < chosen; ++i) {
        landmarks[i].vertex = static_cast<uint32_t>(uint64_t{2 * i + 1} * count / (2 * chosen));
        std::copy_n(rest + landmarks[i].vertex * (stride / sizeof(float)), 3, landmarks[i].rest);
    }
    return chosen;
}

float landmark_tolerance(std::span<const format::Landmark> landmarks) {
    float largest = 0;
    for (const format::Landmark& landmark : landmarks) {
        for (const float coordinate : landmark.rest) largest = std::max(largest, std::abs(coordinate));
    }
    return 1e-3F * largest;
}

bool is_within(const float* a, const float* b, float tolerance) {
    return std::equal(a, a + 3, b, [&](float x, float y) { return std::abs(x - y) <= tolerance; });
}

bool are_finite(const float* triples, size_t stride, size_t count) {
    for (size_t vertex = 0; vertex < count; ++vertex) {
        const float* triple = triples + vertex * (stride / sizeof(float));
        if (!std::isfinite(triple[0] + triple[1] + triple[2])) return false;
    }
    return true;
}

}  // namespace supple::runtime
