#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "scene/rig.h"

namespace supple::learn {

// The order in which tables hold the frames: the training frames fold by fold, then the validation frames.
struct Holdout {
    std::vector<size_t> frames;
    std::vector<ptrdiff_t> fold_starts;  // ends with the number of training frames

    ptrdiff_t training_count() const { return fold_starts.back(); }
    ptrdiff_t validation_count() const { return static_cast<ptrdiff_t>(frames.size()) - training_count(); }
};

// Deals the frames out in short runs, since neighbours in continuous motion give each other away. About a tenth, and at
// most some hundreds, are for validation; `rest_frame` never is.
Holdout hold_out(size_t frame_count, std::optional<size_t> rest_frame, uint64_t seed);

// The first pose in which the skin is moved only as a whole, and the curves are at rest.
std::optional<size_t> find_rest_frame(const Rig& rig, const std::vector<Pose>& poses);

}  // namespace supple::learn
