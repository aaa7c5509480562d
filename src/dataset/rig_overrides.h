#pragma once

#include "dataset/character.h"

namespace supple {

// Does what the options say instead of the usual with uneven weights, unweighted vertices and blend shapes. Throws
// Error where they refuse a repair that reading has made.
void override_repairs(const RigOptions& options, Character& character);

}  // namespace supple
