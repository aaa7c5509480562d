#pragma once

#include <vector>

#include "learn/examples/controls.h"
#include "learn/examples/subspace.h"

namespace supple::learn {

// A dataset boiled down to what fits in memory. Lengths are in thousandths of the mesh's size, since real files range
// from centimetres to hundreds of metres.
struct Examples {
    float unit = 1;  // one such thousandth, in the rig's units
    Holdout holdout;
    // The data has the rest pose, and no deltas in it. Then the model has none there either.
    bool rest_is_exact = false;
    uint32_t weight_bits = 0;
    Surface surface;
    std::vector<Control> controls;
    std::vector<Subspace> patches;
    std::vector<uint32_t> patch_of;  // for each vertex but the copies

    Index training_count() const { return holdout.training_count(); }
    Column importance() const {
        return Eigen::Map<const Column>(surface.importance.data(), count_of(surface.importance));
    }
};

Examples extract_examples(const Dataset& data, uint64_t seed, Progress& progress);

}  // namespace supple::learn
