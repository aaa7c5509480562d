#pragma once

#include "learn/network/shipping.h"
#include "learn/physics/gauges.h"
#include "learn/physics/recurrence.h"

namespace supple::learn {

// A recurrence as it ships.
struct ShippedStep {
    std::vector<format::Mode> modes;
    Column levels;  // of each mode's value, for a place of 1
    std::vector<GatedLayer> layers;
    Quantised corrections;  // from the constant, then all that the last layer read, and its units
};
SUPPLE_FIELDS(ShippedStep, modes, levels, layers, corrections)

// `start` has the places after a reset.
ShippedStep ship_step(const Recurrence& net, const Trajectories& motion, const Gauges& gauges, const Column& start);

// `state` is what ModelWriter::add_dynamics returned.
void add_step(ModelWriter& writer, format::Span state, const ShippedStep& step);

}  // namespace supple::learn
