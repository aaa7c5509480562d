#pragma once

#include "measure/diagnosis/controls.h"

namespace supple {

// How often the game goes where no pose of a set does.
struct Uncovered {
    std::vector<size_t> controls;  // one, or a bone and its parent
    double share = 0;              // of the game's frames; for a combination, those where each control alone is covered
    size_t worst_frame = 0;
    std::string worst;  // for one control, such as "25° from any training pose"
};

struct PoseCoverage {
    std::vector<Uncovered> inputs, combinations;  // of all that the game moves, the widest gap first
    double covered_share = 1;                     // of the game's frames, with no gap of either kind
};

// Where the character stands and which way it faces do not deform it, so the bones that carry all of it read as at
// rest.
diagnosis::Readings read_poses(const diagnosis::Controls& controls, std::span<const Pose> poses);

PoseCoverage measure_coverage(const diagnosis::Controls& controls, std::span<const Pose> poses,
                              const diagnosis::Readings& game);

}  // namespace supple
