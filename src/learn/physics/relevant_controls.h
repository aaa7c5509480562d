#pragma once

#include "learn/physics/senses.h"

namespace supple::learn {

// Keeps the controls that tell something of the motion on frames that were not fitted, and the bones above those.
// `features` are those of all the senses, and `places` a few leading modes.
void keep_relevant_controls(const Rig& rig, const Footage& footage, const Table& features, const Table& places,
                            Senses& senses);

}  // namespace supple::learn
