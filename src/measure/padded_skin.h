#pragma once

#include <cstdint>
#include <vector>

#include "scene/rig.h"

namespace supple {

// The same number of influences for every vertex, as supple_skin takes them.
struct PaddedSkin {
    uint32_t influences = 0;
    std::vector<uint16_t> bones;
    std::vector<float> weights;
};

// Throws Error if the bones outnumber 16 bits.
PaddedSkin pad_skin(const Rig& rig);

}  // namespace supple
