#pragma once

#include "learn/kinds/kind.h"
#include "learn/morphs/weighted_deltas.h"
#include "learn/network/shipping.h"

// One network that reads every input, for the whole mesh.
namespace supple::learn {

// The whole mesh's deltas in their leading principal shapes, measured from the rest pose.
struct Components {
    Table weights;     // a column for each shape, in every frame
    Column strengths;  // the mean square of each, falling
    Checkpoint total;  // the mean square of all, those beyond included
};

// Fewer than `count` if the deltas have no more.
Components principal_components(const Examples& examples, const Column& vertex_weights, Index count, Random random);

// Teaches a network the components, and sets the report's curve. Rounds its layers into `shipped`, and returns its
// features on the training frames, as ship_layers does.
Table learn_features(const Job& job, const Teacher& teacher, const Components& components, ShippedNetwork& shipped,
                     FitReport& report);

// The same, ending in the `count` latents that predict most of the deltas: uncorrelated, and the best first.
ShippedNetwork learn_latents(const Job& job, const Teacher& teacher, const Column& vertex_weights, Index count,
                             FitReport& report);

}  // namespace supple::learn
