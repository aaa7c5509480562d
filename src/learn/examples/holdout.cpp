#include "learn/examples/holdout.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "learn/examples/surface.h"
#include "learn/numeric/random.h"

namespace supple::learn {
namespace {

constexpr size_t kFolds = 16;
constexpr size_t kUsualRun = 16;
constexpr size_t kMostAlikeFrames = 64;
constexpr double kEnoughValidationFrames = 256;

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

// Squared, and the same wherever the character stands.
float pose_distance(const Rig& rig, const Pose& a, const Pose& b) {
    float sum = 0;
    for (size_t bone = 0; bone < rig.bones.size(); ++bone) {
        const int parent = rig.bones[bone].parent;
        if (parent < 0) continue;
        const auto turn = [&](const Pose& pose) {
            return glm::transpose(glm::mat3(pose.skinning[parent])) * glm::mat3(pose.skinning[bone]);
        };
        const glm::mat3 change = turn(a) - turn(b);
        for (int axis = 0; axis < 3; ++axis) sum += glm::dot(change[axis], change[axis]);
    }
    for (size_t curve = 0; curve < a.curves.size(); ++curve)
        sum += (a.curves[curve] - b.curves[curve]) * (a.curves[curve] - b.curves[curve]);
    return sum;
}

// One run in each stretch, so that validation spans the clips. None is the first or last of its stretch.
std::vector<bool> choose_runs(size_t runs, size_t chosen, std::optional<size_t> barred, Random& random) {
    std::vector<bool> held(runs);
    for (size_t stretch = 0; stretch < chosen; ++stretch) {
        const size_t first = stretch * runs / chosen;
        const size_t length = (stretch + 1) * runs / chosen - first;
        size_t run = length > 2 ? 1 + random.below(length - 2) : length - 1;
        if (first + run == barred) run = (run + 1) % length;
        held[first + run] = first + run != barred;
    }
    return held;
}

}  // namespace

size_t count_alike_frames(const Rig& rig, const std::vector<Pose>& poses) {
    constexpr size_t kSamples = 200;
    const auto mean_distance = [&](auto partner) {
        double sum = 0;
        for (size_t i = 0; i < kSamples; ++i) {
            const size_t frame = i * poses.size() / kSamples;
            sum += std::sqrt(pose_distance(rig, poses[frame], poses[partner(frame) % poses.size()]));
        }
        return sum;
    };
    Random random(0, 0);
    const double far = mean_distance([&](size_t) { return random.below(poses.size()); });
    size_t alike = 0;
    for (size_t apart = 1; apart <= kMostAlikeFrames; alike = apart, apart *= 2) {
        if (mean_distance([&](size_t frame) { return frame + apart; }) >= far / 2) break;
    }
    return alike;
}

Holdout hold_out(size_t frame_count, std::optional<size_t> rest_frame, uint64_t seed, const HoldoutRules& rules) {
    const auto count = static_cast<double>(frame_count);
    const double wanted = count * rules.share.value_or(std::min(0.1, kEnoughValidationFrames / count));
    // Most of a run is then far from any training frame. But a single run would speak for one moment only.
    const size_t usual = std::min(frame_count / 100, kUsualRun);
    const size_t longest = std::max<size_t>(1, static_cast<size_t>(wanted / 4));
    const size_t run_length = std::clamp<size_t>(std::max(usual, 4 * rules.alike_frames), 1, longest);
    const auto chosen = static_cast<size_t>(std::ceil(wanted / static_cast<double>(run_length) - 0.5));
    Random random(seed, 0);
    std::vector<bool> held = choose_runs(frame_count / run_length, std::max<size_t>(chosen, wanted > 0 ? 1 : 0),
                                         rest_frame ? std::optional(*rest_frame / run_length) : std::nullopt, random);
    held.push_back(false);

    std::vector<std::vector<size_t>> folds(kFolds);
    std::vector<size_t> validation;
    const size_t fold_run = std::clamp<size_t>(frame_count / (2 * kFolds), 1, std::max(run_length, usual));
    for (size_t frame = 0; frame < frame_count; ++frame) {
        const std::optional<bool> earlier = frame < rules.earlier.size() ? rules.earlier[frame] : std::nullopt;
        const size_t fold = (frame - validation.size()) / fold_run % kFolds;
        (earlier.value_or(held[frame / run_length]) ? validation : folds[fold]).push_back(frame);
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
