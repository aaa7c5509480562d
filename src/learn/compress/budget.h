#pragma once

#include <vector>

#include "learn/compress/shapes.h"

namespace supple::learn {

// How many of each region's latents and of each patch's shapes ship.
struct Allocation {
    std::vector<Index> latents;
    std::vector<Index> shapes;
};

// Spends bytes where they remove the most error: everything ships whose benefit a byte passes one price.
struct Market {
    const Examples& examples;
    const std::vector<ShippedNetwork>& networks;
    const ShapeFitter& fitter;
    std::vector<Column> shape_benefits;  // for each patch
    float remaining_error = 0;           // that no spending removes

    // Spends at most about `bytes`, and less where more would hardly show. With `latents`, chooses only the shapes.
    Allocation allocate(double bytes, const std::vector<Index>* latents = nullptr) const;
};

}  // namespace supple::learn
