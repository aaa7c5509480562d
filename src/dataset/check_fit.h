#pragma once

#include <optional>

#include "dataset/finding.h"
#include "dataset/samples.h"

namespace supple {

// Says why the aligned samples of a clip do not look like the rig plus a deformation, if they do not. The checks run
// from the most telling to the most general, and the first that objects is the finding.
std::optional<Finding> check_fit(const Pair& pair, const Samples& samples, const Alignment& alignment);

}  // namespace supple
