#pragma once

#include <span>
#include <vector>

#include "scene/rig.h"

namespace supple {

// Skin weights, with each bone once.
using Weights = std::vector<Influence>;

void add_weights(std::span<const Influence> weights, float factor, Weights& sum);
Weights weights_of(const Skin& skin, size_t vertex);
// So that they sum to one.
Weights normalised(Weights weights);
// What two normalised sets have in common, from 0 to 1.
float overlap(std::span<const Influence> first, std::span<const Influence> second);
uint32_t main_bone(std::span<const Influence> weights);

// A rig that moves these points with the bones of `rig`, by dual quaternions.
Rig dual_quaternion_rig(const Rig& rig, std::vector<Point> points, std::span<const Weights> weights);

}  // namespace supple
