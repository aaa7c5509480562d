#pragma once

#include "learn/kinds/kind.h"
#include "learn/model_writer.h"
#include "learn/physics/modes.h"
#include "learn/physics/recurrence.h"

namespace supple::learn {

// A few vertices that stand for all: while they keep near their trained reach, so do the others. See format::Guard.
struct Guards {
    Table shapes;  // three rows for each, and a column for each mode, in units of its limit
    Column means;
};
SUPPLE_FIELDS(Guards, shapes, means)

Guards choose_guards(const Job& job, const Modes& modes, const Trajectories& motion);

// Directly after the step. `levels` are the values for places of 1.
void add_guards(ModelWriter& writer, const Guards& guards, format::Span places, const Column& levels);

}  // namespace supple::learn
