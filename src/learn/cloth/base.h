#pragma once

#include <string>
#include <vector>

#include "learn/driver/regions.h"
#include "learn/kinds/kind.h"
#include "learn/network/shipping.h"

namespace supple::learn {

// The smooth model of one piece of cloth: a small network that drives its few leading shapes.
struct BaseModel {
    Region piece;
    Network network;
    Table targets;  // the weights of those shapes in the training frames; no columns if the piece never moves
};
SUPPLE_FIELDS(BaseModel, piece, network, targets)

// `curve` receives the piece's share of the whole mesh's mean squared error. The job's progress advances by one.
BaseModel fit_base(const Job& job, const Teacher& teacher, Region piece, uint64_t index,
                   std::vector<Checkpoint>& curve);

// Its latents are the weights of the shapes, so that a distance between latents is one between the cloth's shapes.
ShippedNetwork ship_base(const Examples& examples, const BaseModel& base);

// What each latent adds to a patch's coefficients, a row for each.
Table base_shapes(const TableView& latents, const Subspace& patch);

// A patch's coefficients in some training frames, less the base model's.
Table leftovers(const TableView& latents, const Subspace& patch, const std::vector<Index>& rows);

// Coefficients times this have the length of the weighted deltas inside the window.
Table window_root(const Examples& examples, const Window& window);

}  // namespace supple::learn
