#pragma once

#include <vector>

#include "learn/kinds/kind.h"
#include "learn/morphs/backfit.h"

namespace supple::learn {

// A term for each control, then one for each group, and the mask of each.
struct LocalTerms {
    std::vector<Term> terms;
    std::vector<Column> masks;
};

// Settles the groups and the masks, and leaves each term roughly fitted with `morph_count` morphs.
LocalTerms find_terms(const Job& job, Index morph_count, Backfit& backfit, Findings& findings);

}  // namespace supple::learn
