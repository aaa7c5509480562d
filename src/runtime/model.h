#pragma once

#include <cstdint>

#include "runtime/memory.h"
#include "runtime/sections.h"
#include "runtime/validate.h"

struct supple_model {
    supple::runtime::Allocator allocator;
    std::byte* copy = nullptr;  // of the file, unless it is used in place
    supple::runtime::Sections file;
    supple::runtime::Extents extents;
    uint32_t* patch_vertices =
        nullptr;                      // the vertices of each patch in turn, in the order of its rows; then the copies
    uint32_t* open_counts = nullptr;  // for each patch; see format::Patch
};
