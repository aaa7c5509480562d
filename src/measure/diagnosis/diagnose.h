#pragma once

#include "measure/diagnosis/advice.h"
#include "measure/diagnosis/survey.h"

namespace supple::diagnosis {

struct RegionVerdict {
    size_t region = 0;
    Blame blame;
    std::vector<CauseKind> causes;  // none if the error is too small to be a fault
};

struct FrameVerdict {
    size_t frame = 0;
    std::optional<CauseKind> cause;  // likewise
};

struct Cause {
    CauseKind kind = CauseKind::kUnknown;
    double share = 0;  // of the model's whole error
    std::vector<size_t> regions, frames;
    Advice advice;  // from the first of its regions, or else of its frames
};

// What the diagnosis could not tell, or what limits its figures.
struct Caveat {
    std::string code, message;
};

struct Diagnosis {
    SkinRegions regions;
    Survey skinning, model;
    CrossTalk cross_talk;
    // All three have the worst first. The regions are the few worst, and all others that have a fault.
    std::vector<RegionVerdict> worst_regions;
    std::vector<FrameVerdict> worst_frames;
    std::vector<Cause> causes;
    size_t worst_normals = 0;  // a region, which is among the worst
    std::vector<Caveat> caveats;
};

// The regions, the surveys and the worst normals, and nothing of causes.
Diagnosis survey_alone(const Dataset& data, const Deformer& model, Progress& progress);

// One pass over the cache, and a second over a few hundred frames. The result does not depend on the thread count.
Diagnosis diagnose(const Dataset& data, const Player& player, const FoundRecord& found, Progress& progress);

// Of the player's deltas. The player must outlive it.
Probe probe_of(const Player& player, const Controls& controls, std::span<const Pose> poses);

}  // namespace supple::diagnosis
