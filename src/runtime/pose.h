#pragma once

#include <array>
#include <cstddef>

#include "runtime/format.h"
#include "supple/supple.h"

namespace supple::runtime {

// Copies the caller's pose with its defaults filled in. False if it is null or contradicts itself.
bool read_pose(const supple_pose* theirs, supple_pose& pose);

// Replaces a stride of 0 by the packed one. False if the floats would overlap or be misaligned.
bool settle_stride(size_t& stride, size_t packed);

// The trainer reads its poses with this too, so that both see the same numbers. `pose` comes from read_pose.
// False if something read is not finite. A bone scaled to nothing, as games do to hide a limb, reads as at rest.
bool read_source(const format::Source& source, const supple_pose& pose, std::array<float, 3>& reading);

}  // namespace supple::runtime
