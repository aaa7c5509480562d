#pragma once

#include "author/posing/posable.h"

// The posable has a control for each of the poses' further curves.
namespace supple {

struct Variations {
    std::vector<Values> values;
    std::vector<Pose> poses;
};

// The game's frames, each shifted at random by part of how far its joints and curves range: a game also plays blends,
// and animations that are not made yet. The character stands where it does at rest.
Variations vary(const Posable& posable, std::span<const Pose> game, uint64_t seed);

// Each bone, and then each curve, from its own one of the variations.
Values assemble(const Posable& posable, const Variations& variations, std::span<const size_t> donors);

}  // namespace supple
