#include "author/simulation/runs.h"

#include <algorithm>

#include "measure/motion/cuts.h"

namespace supple {

std::vector<FrameRange> find_runs(const Rig& rig, std::span<const Pose> poses, std::optional<size_t> reset_every) {
    const std::vector<bool> is_cut = reset_every ? std::vector<bool>(poses.size()) : find_cuts(rig, poses);
    std::vector<FrameRange> runs;
    for (size_t frame = 0; frame < poses.size(); ++frame) {
        if (runs.empty() || is_cut[frame] || runs.back().count() == reset_every) runs.push_back({frame, frame});
        runs.back().last = frame;
    }
    return runs;
}

std::vector<std::span<const FrameRange>> share_out(std::span<const std::span<const FrameRange>> clips, Shard shard) {
    size_t total = 0, before = 0;
    for (const std::span<const FrameRange> runs : clips) total += runs.back().last - runs.front().first + 1;
    std::vector<std::span<const FrameRange>> shares;
    for (const std::span<const FrameRange> runs : clips) {
        // A run goes where its middle falls.
        const auto owner = [&](const FrameRange& run) {
            return (2 * (before + run.first - runs.front().first) + run.count()) * shard.count / (2 * total) + 1;
        };
        const auto own = std::ranges::equal_range(runs, shard.number, {}, owner);
        shares.emplace_back(own.begin(), own.end());
        before += runs.back().last - runs.front().first + 1;
    }
    return shares;
}

}  // namespace supple
