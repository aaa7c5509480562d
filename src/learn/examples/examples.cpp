#include "learn/examples/examples.h"

#include <fmt/core.h>

#include <algorithm>

#include "learn/kinds/kind.h"

namespace supple::learn {
namespace {

// In thousandths of the mesh's size.
constexpr float kRestTolerance = 0.2F;

bool has_no_deltas(DeltaSource& source, size_t frame, float tolerance) {
    bool has_none = false;
    source.read({&frame, 1}, [&](size_t, std::span<const Point> deltas) {
        has_none = std::ranges::all_of(deltas, [&](const Point& delta) { return glm::length(delta) <= tolerance; });
    });
    return has_none;
}

void keep_for_training(std::span<const FrameRange> key_frames, size_t frame_count,
                       std::vector<std::optional<bool>>& held) {
    constexpr ptrdiff_t kMostKeyFrames = 4096;
    if (key_frames.empty()) return;
    std::vector<bool> is_key(frame_count);
    held.resize(frame_count);
    for (const FrameRange& range : key_frames) {
        if (const size_t furthest = range.last == FrameRange::kEnd ? range.first : range.last;
            furthest >= frame_count) {
            throw Error("frames_out_of_range", fmt::format("the training data has no frame {}", furthest),
                        "Key frames are counted from 0 over the frames that are used, clip after clip.",
                        fmt::format("Stay within --key-frames 0:{}.", frame_count - 1));
        }
        for (size_t frame = range.first; frame <= std::min(range.last, frame_count - 1); ++frame) {
            is_key[frame] = true;
            held[frame] = false;
        }
    }
    if (std::count(is_key.begin(), is_key.end(), true) <= kMostKeyFrames) return;
    throw Error("too_many_key_frames", "--key-frames names too many frames", "",
                fmt::format("Give at most {}.", kMostKeyFrames));
}

HoldoutRules holdout_rules(const Dataset& data, const TrainOptions& options, std::vector<std::optional<bool>> earlier) {
    if (!find_kind(options.kind).has_inertia)
        return {options.validation_share, count_alike_frames(data.rig(), data.poses()), std::move(earlier)};
    constexpr double kShare = 0.05, kEnoughFrames = 2000;
    const double share = std::min(kShare, kEnoughFrames / static_cast<double>(data.frame_count()));
    return {options.validation_share.value_or(share), static_cast<size_t>(data.frames_per_second(0)),
            std::move(earlier)};
}

}  // namespace

Examples extract_examples(const Dataset& data, const TrainOptions& options,
                          std::vector<std::optional<bool>> held_earlier, Progress& progress) {
    const Rig& rig = data.rig();
    keep_for_training(options.key_poses.frames, data.frame_count(), held_earlier);
    DeltaSource source(data, options);
    const std::optional<size_t> rest_frame = find_rest_frame(rig, data.poses());
    Examples examples;
    examples.unit = diagonal(rig.rest) / 1000;
    examples.holdout =
        hold_out(data.frame_count(), rest_frame, options.seed, holdout_rules(data, options, std::move(held_earlier)));
    examples.rest_is_exact = rest_frame && has_no_deltas(source, *rest_frame, kRestTolerance * examples.unit);
    examples.surface = describe_surface(rig, data.shared_vertices());
    examples.weight_bits = data.weight_bits();
    examples.has_base = data.has_base();
    examples.space = options.space;

    const Patches patches = split_into_patches(rig, examples.surface);
    examples.patches =
        extract_subspaces(source, patches, examples.holdout, examples.unit, options.run.gpu.get(), progress);
    examples.patch_of.resize(rig.rest.size());
    for (uint32_t patch = 0; patch < patches.size(); ++patch) {
        for (const uint32_t vertex : patches[patch]) examples.patch_of[vertex] = patch;
    }
    return examples;
}

}  // namespace supple::learn
