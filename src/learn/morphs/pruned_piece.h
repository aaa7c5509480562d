#pragma once

#include <vector>

#include "learn/morphs/morph_set.h"

namespace supple::learn {

// What a zero threshold leaves of a piece. So few vertices move in fewer ways than they have morphs, so a piece ships
// as a few shapes, each a mixture of its morphs.
struct PrunedPiece {
    std::vector<uint32_t> vertices;
    std::vector<Index> morphs;  // among all
    Table deltas, moments;
    Table mixing;     // from the morphs' weights to each shape's
    Column benefits;  // the weighted squared error that each shape removes, falling

    Index shape_bytes() const;
    // The shapes that move it by more than about `tolerance`.
    Index shapes_within(float tolerance) const;
};

// Leaves out each morph from the pieces that it never moves by more than `threshold`, and the vertices that none does.
std::vector<PrunedPiece> prune(const MorphSet& set, float threshold);

struct ShippedPiece {
    Quantised mixing;    // its scales give the shapes' weights in 16 bits
    Column lows, highs;  // of those
    Quantised shapes;    // a row for each coordinate; only the levels ship
    float scale = 0;
};

ShippedPiece ship_piece(const MorphSet& set, const PrunedPiece& piece, Index shape_count);

}  // namespace supple::learn
