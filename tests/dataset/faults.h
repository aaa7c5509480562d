#pragma once

#include "support/tube_export.h"

namespace supple::testing {

// Something that goes wrong between a scene and its files.
struct Fault {
    const char* name;
    const char* finding;  // the severity and code that it gets when alone
    // Whether all frames that are kept are then right. Otherwise the finding is all that the user has.
    bool is_repaired;
    void (*spoil)(TubeExport&, std::mt19937&);
};

// In an order in which any of them can be combined.
const std::vector<Fault>& all_faults();

}  // namespace supple::testing
