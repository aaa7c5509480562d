#pragma once

#include "author/solvers/cloth/cloth.h"
#include "dataset/character.h"
#include "measure/motion/props.h"

// The wind and the colliders around a cloth. They become curves, so that an animation or a table can move them and a
// model can read them.
namespace supple {

struct Stage {
    std::optional<Point> wind;  // m/s
    double gusts = 0;           // m/s
    uint64_t gust_seed = 1;
    std::vector<Prop> props;
};

// Gives the character the curves wind.x to wind.z, NAME.x to NAME.z and NAME.x2 to NAME.z2, and points the settings to
// them. There are none for wind unless it is given, or a clip has it. Throws Error.
void set_stage(const Stage& stage, std::span<const ClipSource> clips, Character& character, ClothSettings& settings);

// Adds smooth random changes to the wind. `clip` tells one animation from another.
void add_gusts(const Stage& stage, uint32_t wind_curve, uint64_t clip, double frames_per_second, std::span<Pose> poses);

}  // namespace supple
