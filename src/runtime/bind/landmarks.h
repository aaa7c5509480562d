#pragma once

#include <span>

#include "runtime/format.h"

// Strides here are settled.
namespace supple::runtime {

// Spread evenly over the vertices. Returns how many: at most format::kLandmarks.
size_t choose_landmarks(const float* rest, size_t stride, size_t count, format::Landmark* landmarks);

// How far an engine's copy of a vertex may lie from it: more than half floats round by.
float landmark_tolerance(std::span<const format::Landmark> landmarks);

bool is_within(const float* a, const float* b, float tolerance);
bool are_finite(const float* triples, size_t stride, size_t count);

}  // namespace supple::runtime
