#pragma once

#include <vector>

#include "learn/driver/regions.h"
#include "learn/network/teacher.h"

namespace supple::learn {

// The networks in full precision. Their last layers are only scaffolding: compression solves better ones.
struct Driver {
    std::vector<Region> regions;
    std::vector<Network> networks;
    // Mean squared error a vertex, weighted, at even intervals of the training.
    std::vector<Checkpoint> curve;
    Column vertex_errors;  // mean distances on the training frames
    // How much each vertex's squared error should count, and the weighted sum of those that the networks leave.
    Column vertex_weights;
    float remaining_error = 0;
};
SUPPLE_FIELDS(Driver, regions, networks, curve, vertex_errors, vertex_weights, remaining_error)

// Tries small networks first, to learn which controls were missed and where the error is; then shares about
// `layer_bytes` among the regions by that error, and trains in earnest.
Driver fit_driver(const Rig& rig, const Examples& examples, size_t layer_bytes, const Teacher& teacher,
                  Progress& progress);

}  // namespace supple::learn
