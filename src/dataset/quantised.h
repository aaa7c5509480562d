#pragma once

#include "dataset/finding.h"
#include "dataset/samples.h"

namespace supple {

// Warns if the cache's coordinates lie on a coarse grid, or are 16-bit floats. The samples are not aligned.
void check_quantisation(const Pair& pair, const Samples& samples, const Alignment& alignment, Findings& findings);

}  // namespace supple
