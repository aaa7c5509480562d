#pragma once

#include <span>

#include "scene/take.h"

namespace supple {

// Euler angles of a node whose stored rotation is zero. Each range holds zero.
struct JointLimits {
    uint32_t node = 0;
    glm::dvec3 least_degrees{0}, most_degrees{0};
};

// Both start at the rest pose and stay within the limits, with a key on each frame.
Take random_poses(std::span<const JointLimits> limits, size_t frame_count, double frames_per_second, uint64_t seed);
// Every angle swings smoothly, at a pace of its own.
Take swaying_motion(std::span<const JointLimits> limits, size_t frame_count, double frames_per_second, uint64_t seed);

}  // namespace supple
