#pragma once

#include <cstdint>

#include "runtime/memory.h"
#include "runtime/plan.h"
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
    // These three are set in the first part only.
    supple::runtime::List<std::byte> copy;  // of the file, unless it is used in place
    std::span<const std::byte> bytes;
    uint32_t checksum = 0;  // that saved states carry
    supple::runtime::Sections file;
    supple::runtime::Extents extents;
    supple::runtime::Plan plan;
    // A vertex's place is its index here: the vertices of each patch in turn, in the order of its rows; then the
    // copies.
    supple::runtime::List<uint32_t> patch_vertices;
    supple::runtime::List<uint32_t> places;                             // of each vertex, or of the one that it copies
    supple::runtime::List<supple::runtime::CopiedPlace> copied_places;  // for each copy, by rising place
    supple_model* next_part = nullptr;
};

namespace supple::runtime {

// supple_model_load, with the options read.
supple_status load_model(std::span<const std::byte> file, const Allocator& allocator, bool in_place,
                         supple_model** model);

// Of all parts.
size_t allocated_bytes(const supple_model& model);

// The index of the patch that has this place, which is no copy's.
size_t patch_at(const supple_model& part, uint32_t place);

}  // namespace supple::runtime
