#pragma once

#include <vector>

#include "learn/morphs/weighted_deltas.h"

namespace supple::learn {

// What one bone, curve or group adds to the weighted deltas: weights * morphs.
struct Term {
    std::vector<uint32_t> controls;
    std::vector<uint32_t> patches;  // rising
    Table weights;                  // centred and uncorrelated, of unit size
    Table morphs;                   // a row for each, at right angles, the largest first; zero outside the patches
};

// Shares the deltas out among terms, by fitting each in turn to what the others leave (Breiman and Friedman 1985).
class Backfit {
public:
    Backfit(WeightedDeltas deltas, Index training_count);

    // Gives the term the `count` combinations of these features that remove the most error.
    void refit(Term& term, const Table& features, Index count);
    // Gives back what the term explains outside `patches`, which are some of its own.
    void narrow(Term& term, std::vector<uint32_t> patches);

    // What the others leave along each of the term's morphs: its own part, and noise.
    Table wanted(const Term& term) const;
    // The mean square that the term explains in a patch.
    float strength(const Term& term, uint32_t patch) const;
    // What no term explains.
    TableView left(uint32_t patch) const;
    Checkpoint error() const;

    Index training_count() const { return training_count_; }
    size_t patch_count() const { return left_.starts.size() - 1; }
    // Centred and uncorrelated on the training frames, of about unit size.
    Table whitened(const Table& features) const;

private:
    // Calls visit(first column, count) for each run of consecutive patches.
    template <class Visit>
    void for_each_run(const std::vector<uint32_t>& patches, Visit visit) const;

    WeightedDeltas left_;
    Index training_count_;
};

}  // namespace supple::learn
