#include "measure/motion/rollout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"

namespace supple {
namespace {

constexpr size_t kMostStateBytes = size_t{64} << 20;
constexpr double kOnFrame = 1e-3;

}  // namespace

Rollout::Rollout(const Player& player, std::span<const Pose> poses, std::vector<Shot> shots)
    : player_(player),
      poses_(poses),
      shots_(std::move(shots)),
      stride_(1 + poses.size() * player.model().state_bytes() / kMostStateBytes),
      states_(shots_.size(), std::vector<std::vector<std::byte>>(1)) {
    std::vector<size_t> outside(shots_.size());
    parallel_for(shots_.size(), [&](size_t index) {
        const auto& [frames, seconds] = shots_[index];
        for (size_t first = frames.first; first <= frames.last; first += stride_) {
            const History history = {poses_.subspan(first, std::min(stride_, frames.last + 1 - first)),
                                     static_cast<float>(seconds), states_[index].back()};
            states_[index].push_back(player_.state_after(history, outside[index]));
        }
    });
    outside_count_ = std::reduce(outside.begin(), outside.end());
}

void Rollout::deform(double frame, const Pose& pose, std::span<Point> out) const {
    frame = std::clamp(frame, 0.0, static_cast<double>(poses_.size() - 1));
    const auto next = static_cast<size_t>(std::ceil(frame - kOnFrame));
    const auto shot = std::ranges::lower_bound(shots_, next, {}, [](const Shot& each) { return each.frames.last; });
    const size_t kept = (next - shot->frames.first) / stride_, first = shot->frames.first + kept * stride_;
    const double early = static_cast<double>(next) - frame;
    player_.deform(pose, out,
                   {poses_.subspan(first, next - first), static_cast<float>(shot->step_seconds),
                    states_[static_cast<size_t>(shot - shots_.begin())][kept],
                    early > kOnFrame ? static_cast<float>(1 - early) : 1});
}

Deformer deformer_of(std::shared_ptr<const Rollout> rollout) {
    return [rollout = std::move(rollout)](const Dataset& data, size_t frame, std::span<Point> out) {
        rollout->deform(static_cast<double>(frame), data.poses()[frame], out);
    };
}

}  // namespace supple
