#pragma once

#include <cstddef>

#include "supple/supple.h"

namespace supple::runtime {

// Copies the caller's pose with its defaults filled in. False if it is null or contradicts itself.
bool read_pose(const supple_pose* theirs, supple_pose& pose);

// Replaces a stride of 0 by the packed one. False if the floats would overlap or be misaligned.
bool settle_stride(size_t& stride, size_t packed);

}  // namespace supple::runtime
