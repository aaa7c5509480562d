#pragma once

#include <vector>

#include "learn/compress/latents.h"

namespace supple::learn {

// A region that reaches a patch.
struct Feed {
    uint32_t region = 0;
    const Window* window = nullptr;
    Table correlations;  // of each latent with each of the patch's coefficients
    Column benefits;     // the weighted squared error that each latent removes from this patch
};

// What the networks together predict for one patch, and the shapes that hold most of it.
struct PatchFit {
    std::vector<Index> latent_counts;  // how many it reads from each feed
    Table field;                       // deltas = field * latents, those of its feeds end to end
    Table moments;                     // of those latents
    Table mixing;                      // from the latents to each shape's weight
    Column benefits;
    Column narrow_losses;  // of each shape's benefit, at four bits
};

// Of a patch's shapes, the last `narrow` take four bits.
struct ShapeCount {
    Index all = 0, narrow = 0;

    bool operator==(const ShapeCount&) const = default;
};

struct ShippedPatch {
    std::vector<std::pair<uint32_t, Index>> reads;  // regions, and how many of their leading latents
    Quantised mixing;                               // its scales give weights in 16 bits
    Quantised shapes;                               // a row for each coordinate; only the levels ship
    ShapeCount count;
    float scale = 0;  // deltas = scale * shapes.levels * weights
};

// Fits each patch to the networks' cross-faded prediction, not to the data: shapes that nothing can drive cost bytes
// for nothing, and that prediction has no seams.
class ShapeFitter {
public:
    ShapeFitter(const Examples& examples, const Driver& driver, const std::vector<ShippedNetwork>& networks);

    const std::vector<Feed>& feeds(size_t patch) const { return feeds_[patch]; }

    PatchFit fit(size_t patch, const std::vector<Index>& latent_counts) const;
    ShippedPatch ship(size_t patch, const PatchFit& fit, ShapeCount count) const;

private:
    Table error_metric(size_t patch) const;

    const Examples& examples_;
    const Driver& driver_;
    const std::vector<ShippedNetwork>& networks_;
    std::vector<std::vector<Feed>> feeds_;
    std::map<std::pair<uint32_t, uint32_t>, Table> moments_;  // between the latents of regions that meet
};

}  // namespace supple::learn
