#pragma once

#include <vector>

#include "learn/cloth/base.h"

namespace supple::learn {

// The training frames whose wrinkles one piece keeps. Where the rest pose is exact, it is the first.
struct KeyPoses {
    std::vector<Index> rows;
    Table levels;                 // where each lies among the base model's latents, as the file has it
    float width = 1;              // see format::KeyBlending
    std::vector<Index> left_out;  // frames that were given, but lie where another key does
};
SUPPLE_FIELDS(KeyPoses, rows, levels, width, left_out)

// The frames that the options give, or else those nearest the centres of clusters. No two lie at one place.
KeyPoses choose_key_poses(const Job& job, const Region& piece, const Table& latents, Random random);

}  // namespace supple::learn
