#pragma once

#include "measure/diagnosis/controls.h"
#include "measure/diagnosis/training_record.h"
#include "measure/player.h"

namespace supple::diagnosis {

// How far one control is outside what the model was trained on, in one pose.
struct Excess {
    float size = 0;    // 0 if it is inside
    std::string text;  // such as "25° from any training pose"
};

// For each control, one for each pose.
using Excesses = std::vector<std::vector<Excess>>;

// From the model's file alone: where its inputs stop. It shows no gap within their ranges, nor a bone that never moved.
Excesses excesses_over_ranges(const Controls& controls, const Player& player, std::span<const Pose> poses);

// Compares poses with those of a training record. A pose is new if it is clearly further from them than they are from
// each other. The controls and readings must outlive it. Safe from several threads.
class TrainedPoses {
public:
    TrainedPoses(const Controls& controls, const TrainingRecord& record, const Readings& readings);

    std::vector<Excess> excesses(size_t control) const;
    // For each pose, whether training never had these controls so at once.
    std::vector<bool> new_combinations(std::span<const size_t> controls) const;

private:
    // For each pose that is new, the nearest trained one.
    std::vector<std::optional<size_t>> nearest_if_new(std::span<const size_t> controls) const;

    const Controls* controls_;
    const Readings* readings_;
    Readings trained_;
    size_t same_moment_;  // trained poses this near in time do not vouch for each other
};

}  // namespace supple::diagnosis
