#pragma once

#include "runtime/model.h"

namespace supple::runtime {

// Judges from the weights and ranges how far each shape moves its patch, and fills in what the plan says by level, and
// its peaks. False when out of memory.
bool choose_levels(supple_model& part);

}  // namespace supple::runtime
