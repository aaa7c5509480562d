#pragma once

#include <vector>

#include "learn/kinds/kind.h"
#include "learn/network/shipping.h"

namespace supple::learn {

// Its latents are the weights of consecutive morphs.
struct MorphNetwork {
    std::vector<uint32_t> controls;
    ShippedNetwork shipped;

    Index morph_count() const { return shipped.latent_weights.levels.cols(); }
};
SUPPLE_FIELDS(MorphNetwork, controls, shipped)

// Those vertices of a patch that lie in the masks of the same morphs.
struct Piece {
    std::vector<uint32_t> vertices;
    std::vector<Index> morphs;  // among those of the patch
    Table deltas;               // three rows for each vertex, and a column for each morph
};
SUPPLE_FIELDS(Piece, vertices, morphs, deltas)

struct PatchMorphs {
    std::vector<Index> morphs;  // rising
    Table moments;              // of their weights
    std::vector<Piece> pieces;
};
SUPPLE_FIELDS(PatchMorphs, morphs, moments, pieces)

// Morphs in full precision, and the networks that weigh them, as they ship.
struct MorphSet {
    std::vector<MorphNetwork> networks;
    Table weights;  // of all morphs, on the training frames
    std::vector<PatchMorphs> patches;
    Column vertex_weights;  // how much each vertex's squared error counts
};
SUPPLE_FIELDS(MorphSet, networks, weights, patches, vertex_weights)

// The morphs that best give the deltas from these networks' weights. `masks` has a weight for each vertex for each
// network, or is empty if all may move every vertex.
MorphSet solve_morphs(const Job& job, std::vector<MorphNetwork> networks, const std::vector<Column>& masks,
                      Column vertex_weights);

// Each vertex's mean distance from the truth on training frames.
Column morph_errors(const Examples& examples, const MorphSet& set);

}  // namespace supple::learn
