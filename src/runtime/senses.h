#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "runtime/sections.h"

// What a part with dynamics feels of a pose. The trainer uses this too, so that both see the same numbers.
//
// Its signals are its inputs, then three numbers for each bearing. Its changes are the anchor's twist, then the change
// of each signal.
namespace supple::runtime {

// How far the pivot moved and the anchor turned, both in the anchor's own frame. Twists add up over a step.
constexpr size_t kTwist = 6;
constexpr float kLargest = 1e9F;

inline size_t signal_count(const Sections& file) { return file.inputs.size() + 3 * file.bearings.size(); }
constexpr size_t feature_count(size_t signals) { return 3 * signals + 2 * kTwist; }

// In this order, so that a NaN ends up inside the range too.
inline float held(float number, float low, float high) { return std::min(high, std::max(low, number)); }

// The anchor's three axes, then the place of the pivot.
using AnchorFrame = std::array<float, 12>;

// False if the anchor or a bearing's curve is not finite. Here and below, the pose's stride is settled.
bool can_sense(const Sections& file, const supple_pose& pose);

AnchorFrame read_anchor(const format::Dynamics& dynamics, const supple_pose& pose);
// The same in the units and axes that the part was trained in.
AnchorFrame read_anchor(const Sections& file, const supple_pose& pose);
void read_bearings(std::span<const format::Bearing> bearings, const AnchorFrame& anchor, const float* curves,
                   float* signals);
void find_twist(const AnchorFrame& from, const AnchorFrame& to, float* twist);

// A step's features: the signals at its end, its changes, and how those differ from the last step's.
void list_features(std::span<const float> signals, const float* changes, const float* last_changes, float* features);

}  // namespace supple::runtime
