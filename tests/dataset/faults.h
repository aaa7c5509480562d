#pragma once

#include "dataset/spoiled_export.h"

namespace supple::testing {

// Something that goes wrong between a scene and its files.
struct Fault {
    const char* name;
    const char* finding;  // the severity and code that it gets when alone; empty if it needs no word
    void (*spoil)(SpoiledExport&, std::mt19937&);
    // Of the clean pair's 60, those that the files still show.
    size_t least_frames = 60;
    // How far from right it leaves the data, if it cannot be repaired. The finding is then all that the user has.
    float harm_cm = 0;

    bool is_repaired() const { return harm_cm == 0; }
};

// In an order in which any of them can be combined.
const std::vector<Fault>& all_faults();

}  // namespace supple::testing
