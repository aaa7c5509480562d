#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/archive.h"
#include "scene/rig.h"

namespace supple::learn {

// The order in which tables hold the frames: the training frames fold by fold, then the validation frames.
struct Holdout {
    std::vector<size_t> frames;
    std::vector<ptrdiff_t> fold_starts;  // ends with the number of training frames

    ptrdiff_t training_count() const { return fold_starts.back(); }
    ptrdiff_t validation_count() const { return static_cast<ptrdiff_t>(frames.size()) - training_count(); }
};
SUPPLE_FIELDS(Holdout, frames, fold_starts)

struct HoldoutRules {
    std::optional<double> share;  // by default a tenth, and at most some hundreds of frames
    size_t alike_frames = 0;      // how many frames apart poses still give each other away
    // For each frame, whether an earlier run held it out: networks carried over from that have seen the others.
    std::vector<std::optional<bool>> earlier;
};

// Deals the frames out in runs, since neighbours in continuous motion give each other away. `rest_frame` is never for
// validation.
Holdout hold_out(size_t frame_count, std::optional<size_t> rest_frame, uint64_t seed, const HoldoutRules& rules = {});

// How many frames pass before a pose is half as far from where it was as from any other. Zero for unrelated poses.
size_t count_alike_frames(const Rig& rig, const std::vector<Pose>& poses);

// The first pose in which the skin is moved only as a whole, and the curves are at rest.
std::optional<size_t> find_rest_frame(const Rig& rig, const std::vector<Pose>& poses);

}  // namespace supple::learn
