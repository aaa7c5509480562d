#pragma once

#include <array>
#include <cstdint>

#include "measure/diagnosis/evidence.h"

namespace supple::diagnosis {

enum class CauseKind : uint8_t { kPosesNotCovered, kMissingInput, kBudget, kOverfitting, kNoise, kUnknown };
constexpr std::array kCauseKinds = {CauseKind::kPosesNotCovered, CauseKind::kMissingInput, CauseKind::kBudget,
                                    CauseKind::kOverfitting,     CauseKind::kNoise,        CauseKind::kUnknown};

// One region's error, shared out among its causes.
struct Blame {
    std::array<double, kCauseKinds.size()> mm{};
    // Of the frames that training does not cover: their share, their error, and what it would be if it did.
    double gap_share = 0, gap_mm = 0, expected_mm = 0;

    double& operator[](CauseKind kind) { return mm[static_cast<size_t>(kind)]; }
    double share(CauseKind kind) const;
    // The largest, and any other with a third of the error.
    std::vector<CauseKind> causes() const;
};

// The worst region comes first. One at the fringe of a missing input gains that as evidence.
// Frames that were trained on flatter a model. With `is_flattered`, its error on validation frames counts if larger.
std::vector<Blame> blame_regions(std::span<Evidence> evidence, bool is_flattered);
// `row` is the frame's place in the evidence of the region that holds most of its error.
CauseKind blame_frame(const Evidence& evidence, const Blame& blame, size_t row);

// Signs of noise that need no training record.
bool is_rough(const Evidence& evidence);
bool twins_disagree(const Evidence& evidence);
// Whether the controls that the model reads predict much of the error, so that it is no noise.
bool follows_inputs(const Evidence& evidence);

}  // namespace supple::diagnosis
