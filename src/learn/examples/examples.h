#pragma once

#include <vector>

#include "learn/examples/subspace.h"
#include "learn/inputs/controls.h"

namespace supple::learn {

// A dataset boiled down to what fits in memory. Lengths are in thousandths of the mesh's size, since real files range
// from centimetres to hundreds of metres.
struct Examples {
    float unit = 1;  // one such thousandth, in the rig's units
    Holdout holdout;
    // The data has the rest pose, and no deltas in it. Then the model has none there either.
    bool rest_is_exact = false;
    uint32_t weight_bits = 0;
    DeltaSpace space;
    bool has_base = false;
    Surface surface;
    std::vector<Control> controls;
    std::vector<Subspace> patches;
    std::vector<uint32_t> patch_of;  // for each vertex but the copies
    // With a run folder: hashes of each frame, in the holdout's order; of all that the examples were made from; and of
    // the dataset that this one grew from.
    std::vector<uint64_t> frame_hashes;
    uint64_t dataset_hash = 0, earlier_hash = 0;

    Index training_count() const { return holdout.training_count(); }
    Column importance() const {
        return Eigen::Map<const Column>(surface.importance.data(), count_of(surface.importance));
    }
};
SUPPLE_FIELDS(Examples, unit, holdout, rest_is_exact, weight_bits, space, has_base, surface, controls, patches,
              patch_of, frame_hashes, dataset_hash, earlier_hash)

// Without controls, which depend on more options. `held_earlier` is as in HoldoutRules.
Examples extract_examples(const Dataset& data, const TrainOptions& options,
                          std::vector<std::optional<bool>> held_earlier, Progress& progress);

}  // namespace supple::learn
