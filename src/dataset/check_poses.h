#pragma once

#include <span>

#include "dataset/scan.h"

namespace supple {

// Says what a model that sees only the pose cannot learn from these clips: inputs that never move, and near-equal
// poses with different shapes. Each clip has its scan.
void check_poses(const Rig& rig, std::span<const Clip> clips, std::span<const Scan> scans, bool has_inertia,
                 Findings& findings);

}  // namespace supple
