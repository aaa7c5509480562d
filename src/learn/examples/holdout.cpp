#include "learn/examples/holdout.h"

#include <algorithm>
#include <cmath>

#include "learn/examples/surface.h"
#include "learn/numeric/random.h"

namespace supple::learn {
namespace {

constexpr size_t kFolds = 16;
constexpr size_t kLongestRun = 16;
constexpr size_t kEnoughValidationFrames = 256;

bool is_at_rest(const Rig& rig, const Pose& pose, const std::vector<bool>& carries_skin, float size) {
    constexpr float kTolerance = 5e-4F;
    const SkinningMatrix& whole = pose.skinning[rig.skin.influences[0].bone];
    const float scale = glm::length(whole[0]);
    for (size_t bone = 0; bone < rig.bones.size(); ++bone) {
        if (!carries_skin[bone]) continue;
        const SkinningMatrix difference = pose.skinning[bone] - whole;
        const float turn = glm::length(difference[0]) + glm::length(difference[1]) + glm::length(difference[2]);
        const float shift = glm::length(difference * glm::vec4(rig.rest[0], 1)) / size;
        if (std::max(turn, shift) > kTolerance * scale) return false;
    }
    return std::ranges::equal(pose.curves, rig.curves, [](float value, const Curve& curve) {
        return std::abs(value - curve.rest_value) <= kTolerance;
    });
}

}  // namespace

Holdout hold_out(size_t frame_count, std::optional<size_t> rest_frame, uint64_t seed) {
    const size_t run_length = std::clamp<size_t>(frame_count / 100, 1, kLongestRun);
    const size_t period = std::max<size_t>(10, frame_count / kEnoughValidationFrames);
    Random random(seed, 0);
    std::vector<std::vector<size_t>> folds(kFolds);
    std::vector<size_t> validation;
    // One run in each period, so that validation spans the clips.
    size_t held = 0;
    size_t fold = 0;
    for (size_t run = 0; run * run_length < frame_count; ++run) {
        if (run % period == 0) held = run + 1 + random.below(period - 2);
        if (run == held && rest_frame && *rest_frame / run_length == run) ++held;
        if (run != held) fold = (fold + 1) % kFolds;
        for (size_t frame = run * run_length; frame < std::min(frame_count, (run + 1) * run_length); ++frame) {
            (run == held ? validation : folds[fold]).push_back(frame);
        }
    }
    Holdout holdout{.fold_starts = {0}};
    for (const std::vector<size_t>& frames : folds) {
        if (frames.empty()) continue;
        holdout.frames.insert(holdout.frames.end(), frames.begin(), frames.end());
        holdout.fold_starts.push_back(static_cast<ptrdiff_t>(holdout.frames.size()));
    }
    holdout.frames.insert(holdout.frames.end(), validation.begin(), validation.end());
    return holdout;
}

std::optional<size_t> find_rest_frame(const Rig& rig, const std::vector<Pose>& poses) {
    std::vector<bool> carries_skin(rig.bones.size());
    for (const Influence& influence : rig.skin.influences) carries_skin[influence.bone] = true;
    const float size = diagonal(rig.rest);
    for (size_t frame = 0; frame < poses.size(); ++frame) {
        if (is_at_rest(rig, poses[frame], carries_skin, size)) return frame;
    }
    return std::nullopt;
}

}  // namespace supple::learn
