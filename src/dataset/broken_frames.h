#pragma once

#include "dataset/scan.h"

namespace supple {

// Lists the frames that are not finite, exploded, frozen or out of step, and removes them from the clip and its scan.
// If that would be most of them, the findings are errors.
void leave_out_broken_frames(const Pair& pair, Clip& clip, Scan& scan, Findings& findings);

}  // namespace supple
