#pragma once

#include <cstdint>

#include "runtime/memory.h"
#include "runtime/sections.h"
#include "runtime/validate.h"

namespace supple::runtime {

// A copied vertex, and the place in patch_vertices of the one that it copies.
struct CopiedPlace {
    uint32_t place, vertex;
};

}  // namespace supple::runtime

// One part of a file. The caller holds the first, which owns the others.
struct supple_model {
    supple::runtime::Allocator allocator;
    std::byte* copy = nullptr;  // of the file, unless it is used in place
    uint32_t checksum = 0;      // of the file, in the first part
    supple::runtime::Sections file;
    supple::runtime::Extents extents;
    // The vertices of each patch in turn, in the order of its rows; then the copies.
    uint32_t* patch_vertices = nullptr;
    uint32_t* open_counts = nullptr;                        // for each patch; see format::Patch
    supple::runtime::CopiedPlace* copied_places = nullptr;  // for each copy, by rising place
    supple_model* next_part = nullptr;
};
