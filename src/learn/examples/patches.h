#pragma once

#include <cstdint>
#include <vector>

#include "learn/examples/surface.h"

namespace supple::learn {

// Each patch's vertices, in rising order. Copies are in none.
using Patches = std::vector<std::vector<uint32_t>>;

// Cuts the meshes into small pieces that are near in position and skin weights, and so move in few ways.
Patches split_into_patches(const Rig& rig, const Surface& surface);

}  // namespace supple::learn
