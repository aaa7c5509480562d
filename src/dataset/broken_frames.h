#pragma once

#include "dataset/scan.h"

namespace supple {

// Lists the frames that are not finite, exploded, frozen or out of step, and removes them from the clip and its scan.
// If that would be most of them, the findings are errors. The options may keep all that are finite, or refuse any.
void leave_out_broken_frames(const Pair& pair, Clip& clip, Scan& scan, Findings& findings);

}  // namespace supple
