#pragma once

#include "learn/physics/senses.h"

namespace supple::learn {

// How features become the runtime's values, and those the network's inputs.
struct Gauges {
    std::vector<format::Gauge> list;
    Column steps;  // of an input, for one of its value; 0 for a feature that never changes

    Table inputs(const Table& features) const;
};
SUPPLE_FIELDS(Gauges, list, steps)

// From the features of the training `stretches`. `size` is that of the mesh.
Gauges fit_gauges(const Table& features, std::span<const FrameRange> stretches, const Senses& senses,
                  const Patterns& wind, float size);

// Whether the cache keeps moving where the features have long been still, as under a wind that no curve records.
bool moves_unstirred(const Gauges& gauges, const Table& features, const Footage& footage, float idle_steps);

}  // namespace supple::learn
