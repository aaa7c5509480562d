#include "author/simulation/runs.h"

#include <algorithm>

#include "author/solvers/weights.h"
#include "measure/diagnosis/controls.h"
#include "measure/diagnosis/skin_regions.h"

namespace supple {
namespace {

constexpr size_t kSampledVertices = 128;
// In motion, two frames take the skin nearly twice as far as one. Between unrelated poses, they take it no further.
constexpr double kLeastTwoFrameRatio = 1.25;
// A cut moves the skin this many times as far as the frames around it do, and by this share of its size.
constexpr double kCutRatio = 6, kLeastCut = 0.03;

// How far the skin goes in `frames` to each pose, on average, as a share of its size.
std::vector<double> travel(const Rig& rig, std::span<const Pose> poses, size_t frames) {
    std::vector<std::pair<uint32_t, glm::vec4>> samples;
    for (const size_t vertex : diagnosis::spread(rig.rest.size(), kSampledVertices))
        samples.emplace_back(main_bone(weights_of(rig.skin, vertex)), glm::vec4(rig.rest[vertex], 1));
    const double scale = diagnosis::size_of(rig) * static_cast<double>(samples.size());
    std::vector<double> distances(poses.size() + 1);
    for (size_t frame = frames; frame < poses.size(); ++frame) {
        for (const auto& [bone, point] : samples)
            distances[frame] +=
                glm::distance(poses[frame].skinning[bone] * point, poses[frame - frames].skinning[bone] * point) /
                scale;
    }
    return distances;
}

std::vector<bool> find_cuts(const Rig& rig, std::span<const Pose> poses) {
    const std::vector<double> steps = travel(rig, poses, 1), strides = travel(rig, poses, 2);
    double stepped = 0, strode = 0;
    for (size_t frame = 2; frame < poses.size(); ++frame) {
        stepped += (steps[frame - 1] + steps[frame]) / 2;
        strode += strides[frame];
    }
    std::vector<bool> is_cut(poses.size(), strode < kLeastTwoFrameRatio * stepped);
    for (size_t frame = 1; frame < poses.size(); ++frame) {
        if (steps[frame] > std::max(kLeastCut, kCutRatio * std::max(steps[frame - 1], steps[frame + 1])))
            is_cut[frame] = true;
    }
    return is_cut;
}

}  // namespace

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
