#pragma once

#include <cstdint>

#include "runtime/sections.h"

namespace supple::runtime {

// How much scratch memory an evaluation needs.
struct Extents {
    uint32_t values = 0;
    uint32_t columns = 0;     // of the widest product
    uint32_t rows = 0;        // of the tallest
    uint32_t faded = 0;       // weights of key poses that an instance remembers
    float blend_seconds = 0;  // the longest of their fades
    uint32_t after_step = 0;  // the index of the first value past those of a step
};

// Checks every index, count and number, so that evaluation need not. A checksum alone stops only accidents.
supple_status validate(const Sections& sections, Extents& extents);

}  // namespace supple::runtime
