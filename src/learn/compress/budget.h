#pragma once

#include <vector>

#include "learn/compress/shapes.h"

namespace supple::learn {

// For each patch, how many latents it reads from each of its feeds.
using LatentCounts = std::vector<std::vector<Index>>;

struct Allocation {
    LatentCounts latents;
    std::vector<ShapeCount> shapes;
};

// The weighted squared error that each part of a patch would remove.
struct PatchBenefits {
    Column shapes;
    Column narrow_losses;  // what each shape loses at four bits
    // For each feed, a row for each latent. Column s is its benefit through the first s + 1 shapes; the last column
    // stands for any more.
    std::vector<Table> latents;
};

// Before the patch is fitted: the data's own shapes, and all that each latent predicts. Both are too hopeful.
PatchBenefits guess_benefits(const Subspace& patch, Index training_count, const std::vector<Feed>& feeds,
                             const Column& vertex_weights);
PatchBenefits benefits_of(const PatchFit& fit);

// Spends bytes where they remove the most error: everything ships whose benefit a byte passes one price.
struct Market {
    const Examples& examples;
    const std::vector<ShippedNetwork>& networks;
    const ShapeFitter& fitter;
    std::vector<PatchBenefits> benefits;  // for each patch
    float remaining_error = 0;            // that no spending removes
    bool may_narrow = false;

    // Spends at most about `bytes`, and less where more would hardly show. With `latents`, chooses only the shapes.
    Allocation allocate(double bytes, const LatentCounts* latents = nullptr) const;
};

}  // namespace supple::learn
