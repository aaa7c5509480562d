#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dataset/cache_mapping.h"
#include "dataset/pair.h"

// Aligning and checking look at a few frames of a clip, so that their cost does not grow with it.
namespace supple {

// Whole frames, as skinning places the rig and as the cache stores them.
struct Snapshots {
    std::vector<std::vector<Point>> skinned, cached;
    bool poses_differ = false;
};

// At most 12 moments, spread over the given ones. It avoids samples in which `points` of the cache are not finite,
// are of a wild size, or repeat the sample before. The result is empty if none is finite.
Snapshots take_snapshots(const Pair& pair, std::span<const Moment> moments, std::span<const uint32_t> points);

// A few thousand vertices of those frames, on both sides.
struct Samples {
    size_t frame_count = 0;
    bool poses_differ = false;
    std::vector<uint32_t> meshes;             // of each sampled vertex
    std::vector<glm::dvec3> skinned, cached;  // frame after frame
    std::vector<double> edge_ratios;          // skinned length over cached length

    size_t vertex_count() const { return meshes.size(); }
};

Samples take_samples(const Rig& rig, std::span<const VertexRun> runs, const Snapshots& snapshots);

// With the cache's side aligned.
Samples aligned(Samples samples, const Alignment& alignment);
// With each side of each frame moved to the origin.
Samples centred(Samples samples);
Samples only_frames(const Samples& samples, std::span<const size_t> frames);

// `wanted` rising indices below `count`. Their steps are uneven, so as not to fall in with a cycle.
std::vector<size_t> scatter(size_t count, size_t wanted);
// The size of a character: the root mean square distance from each frame's centre, in the median frame.
double radius_of(const std::vector<glm::dvec3>& points, size_t frame_count);
std::vector<double> distances(std::span<const glm::dvec3> a, std::span<const glm::dvec3> b);

}  // namespace supple
