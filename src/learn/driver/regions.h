#pragma once

#include <vector>

#include "learn/inputs/relevance.h"

namespace supple::learn {

// A region's share of each vertex of one patch. The shares of all regions sum to one.
struct Window {
    uint32_t patch = 0;
    Column shares;
};
SUPPLE_FIELDS(Window, patch, shares)

// Part of the surface, with a network of its own that sees only the controls that move it. Neighbouring regions
// overlap and cross-fade, since their networks err differently and a hard border would show as a seam.
struct Region {
    std::vector<uint32_t> patches;  // its own
    std::vector<Window> windows;    // on those, and on the edges of their neighbours
    std::vector<uint32_t> controls;
};
SUPPLE_FIELDS(Region, patches, windows, controls)

// Groups patches that depend on the same controls.
std::vector<Region> find_regions(const Examples& examples, const Relevance& relevance);

}  // namespace supple::learn
