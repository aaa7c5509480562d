#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scene/frame_range.h"
#include "scene/rig.h"

// A run is frames that a solver takes in order, from rest. Runs do not depend on each other.
namespace supple {

// For a solver with inertia. By default a run ends at each cut, and poses that are no motion at all are settled singly.
// With `reset_every`, it ends after so many frames instead, or with 0 never.
std::vector<FrameRange> find_runs(const Rig& rig, std::span<const Pose> poses, std::optional<size_t> reset_every);

constexpr size_t kMostShards = 100'000;

struct Shard {
    size_t number = 1, count = 1;  // from 1
};

// Shares the clips' runs out in order, by their frames. Returns the shard's runs of each clip.
std::vector<std::span<const FrameRange>> share_out(std::span<const std::span<const FrameRange>> clips, Shard shard);

}  // namespace supple
