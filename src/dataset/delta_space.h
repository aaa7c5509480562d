#pragma once

#include <cstdint>

#include "supple/supple.h"

namespace supple {

// Where a model's deltas apply. Its DeltaReader and its ModelWriter must be given the same.
struct DeltaSpace {
    supple_stage stage = SUPPLE_STAGE_BEFORE_SKINNING;
    uint32_t smoothing = 0;  // passes over the frames of SUPPLE_STAGE_SURFACE

    bool operator==(const DeltaSpace&) const = default;
};

}  // namespace supple
