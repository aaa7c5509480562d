#pragma once

#include <cstdint>
#include <vector>

#include "dataset/dataset.h"

namespace supple {

// A few thousand vertices in a few frames of a clip, as skinning and as the cache place them: all that aligning and
// checking look at, so that their cost does not grow with the clip.
struct Samples {
    size_t frame_count = 0;
    std::vector<uint32_t> meshes;             // of each sampled vertex
    std::vector<glm::dvec3> skinned, cached;  // frame after frame
    std::vector<double> edge_ratios;          // skinned length over cached length

    size_t vertex_count() const { return meshes.size(); }
};

// At most 12 indices from 0 to count - 1, with both ends. Their steps are uneven, so as not to fall in with a cycle.
std::vector<size_t> spread_frames(size_t count);

// Throws Error if a sampled frame is not finite.
Samples take_samples(const Rig& rig, const Clip& clip);

// With the cache's side aligned.
Samples aligned(Samples samples, const Alignment& alignment);
// With each side of each frame moved to the origin.
Samples centred(Samples samples);

// The size of a character: the root mean square distance from each frame's centre, in the median frame.
double radius_of(const std::vector<glm::dvec3>& points, size_t frame_count);
// 0 for no values.
double median(std::vector<double> values);

}  // namespace supple
