#include "author/poses.h"

#include <cmath>
#include <glm/common.hpp>
#include <numbers>
#include <random>

namespace supple {
namespace {

// From 0 to 1. The standard's distributions differ between libraries, and its engines do not.
double uniform(std::mt19937_64& engine) { return static_cast<double>(engine() >> 11U) * 0x1p-53; }

// `fill` gets the times, one angle's least and most, and its values, all zero.
template <class Fill>
Take bake(const char* name, std::span<const JointLimits> limits, size_t frame_count, double frames_per_second,
          Fill fill) {
    const auto seconds = std::make_shared<std::vector<double>>(frame_count);
    for (size_t frame = 0; frame < frame_count; ++frame)
        (*seconds)[frame] = static_cast<double>(frame) / frames_per_second;
    Take take{name, 0, seconds->back(), {Layer()}};
    for (const JointLimits& joint : limits) {
        Channel& channel = take.layers[0].channels.emplace_back(Channel{Property::kRotation, joint.node});
        for (int axis = 0; axis < 3; ++axis) {
            channel.components[axis] = {seconds, std::vector<float>(frame_count)};
            fill(*seconds, joint.least_degrees[axis], joint.most_degrees[axis], channel.components[axis].values);
        }
    }
    return take;
}

}  // namespace

Take random_poses(std::span<const JointLimits> limits, size_t frame_count, double frames_per_second, uint64_t seed) {
    // Angles that rest now and then show each joint's effect apart from its neighbours'.
    constexpr double kActiveShare = 0.75;
    std::mt19937_64 engine(seed);
    return bake("poses", limits, frame_count, frames_per_second,
                [&](const auto&, double least, double most, std::vector<float>& values) {
                    for (size_t frame = 1; frame < frame_count; ++frame)
                        if (uniform(engine) < kActiveShare)
                            values[frame] = static_cast<float>(std::lerp(least, most, uniform(engine)));
                });
}

Take swaying_motion(std::span<const JointLimits> limits, size_t frame_count, double frames_per_second, uint64_t seed) {
    constexpr double kEaseInSeconds = 0.5, kSlowestHertz = 0.3, kFastestHertz = 0.8;
    std::mt19937_64 engine(~seed);
    return bake(
        "sway", limits, frame_count, frames_per_second,
        [&](const std::vector<double>& seconds, double least, double most, std::vector<float>& values) {
            const double hertz = std::lerp(kSlowestHertz, kFastestHertz, uniform(engine)), phase = uniform(engine);
            for (size_t frame = 1; frame < frame_count; ++frame) {
                const double swing = 0.5 + 0.45 * std::sin(2 * std::numbers::pi * (hertz * seconds[frame] + phase));
                values[frame] = static_cast<float>(glm::smoothstep(0.0, kEaseInSeconds, seconds[frame]) *
                                                   std::lerp(least, most, swing));
            }
        });
}

}  // namespace supple
