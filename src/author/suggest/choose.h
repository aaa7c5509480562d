#pragma once

#include "author/suggest/stakes.h"
#include "base/progress.h"

namespace supple {

// A pose, as the game's frame from which each control takes its value.
using Donors = std::vector<size_t>;

struct Suggestion {
    std::vector<Donors> poses;  // the most useful first
    double gap_left = 1;        // the share of the game's distance from the poses that remains with these
};

// Adds poses one at a time, each where it brings the game's frames nearest to a pose, stake by stake. One pose may take
// each limb from another frame, and so fills several gaps. There are fewer than `count` if no gap is left.
Suggestion choose_poses(const diagnosis::Controls& controls, std::span<const Stake> stakes,
                        const diagnosis::Readings& poses, const diagnosis::Readings& game, size_t count, uint64_t seed,
                        Progress& progress);

}  // namespace supple
