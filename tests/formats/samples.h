#pragma once

#include <string>
#include <vector>

#include "scene/math.h"

// Small files of each format, encoded apart from the product's code.
namespace supple::testing {

// The triangle "skin" has a vertex on the joint "root" at the origin, one on "tip" at (0, 2, 0) and one at (1, 2, 0)
// on "tip". In the take "move", from 1 s to 2 s, the tip turns 90 degrees about Z, and the sparse target "smile"
// goes from 0 to 1, lifting the first vertex along Z.
struct GltfSample {
    std::string json, buffer;

    GltfSample();
    std::string glb() const;
};

// "root", and "tip" 20 units above it. In the second frame the root has moved 10 along X, and the tip turned 90
// degrees about Z.
std::string sample_bvh();

// The scene of GltfSample as FBX 6100 text, with an instance of the triangle's points.
std::string sample_legacy_fbx();

using Frames = std::vector<std::vector<Point>>;

// At 25 frames a second, from frame 1.
std::string sample_mdd(const Frames& frames);

// The first vertex is "eye" and the others are "hero:body". A frame is 200 ticks.
struct MayaSample {
    bool is_wide = false, is_double = false, has_file_per_frame = false;
    std::vector<int32_t> irregular_ticks;  // empty: a sample on every frame from 1

    std::string description(size_t frame_count) const;
    std::string data(const Frames& frames) const;
};

}  // namespace supple::testing
