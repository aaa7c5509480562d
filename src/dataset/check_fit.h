#pragma once

#include <optional>

#include "dataset/match.h"
#include "dataset/samples.h"

namespace supple {

// Says why the aligned samples of a clip do not look like the rig plus a deformation, if they do not. The checks run
// from the most telling to the most general, and the first that objects is the finding.
std::optional<Finding> check_fit(const Rig& rig, const Clip& clip, const Samples& samples, const PairNames& names);

}  // namespace supple
