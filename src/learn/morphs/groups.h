#pragma once

#include <vector>

#include "learn/morphs/backfit.h"

namespace supple::learn {

// Low powers of the controls' inputs: enough to see what each moves before any network is trained.
class RoughFeatures {
public:
    RoughFeatures(const Examples& examples, const Backfit& backfit);

    // Of a control by itself, or of what several do together.
    Table of(const std::vector<uint32_t>& controls) const;
    // Those that involve both.
    Table products(uint32_t a, uint32_t b) const;

private:
    std::vector<Table> leading_;  // for each control, its few main ways of moving
};

// At most `count` pairs of controls that surely explain what the terms leave, the best first. The first terms are the
// controls' own, in order.
std::vector<std::vector<uint32_t>> find_pairs(const Backfit& backfit, const RoughFeatures& features,
                                              const std::vector<Term>& terms, size_t count);

}  // namespace supple::learn
