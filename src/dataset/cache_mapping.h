#pragma once

#include <span>
#include <vector>

#include "dataset/alignment.h"
#include "scene/cache.h"

namespace supple {

// Vertices that follow one another in both the rig and the cache.
struct VertexRun {
    size_t rig_vertex = 0;
    size_t cache_vertex = 0;
    size_t count = 0;

    bool operator==(const VertexRun&) const = default;
};

// How the points of a cache become those of a rig.
struct CacheMapping {
    // In the rig's order. Either side may have meshes that none covers, or vertices that several do.
    std::vector<VertexRun> runs;
    Alignment alignment;  // from the cache to the rig
};

constexpr uint32_t kNoPoint = UINT32_MAX;

// The cache's point for each of the rig's vertices, or kNoPoint.
std::vector<uint32_t> cache_points(std::span<const VertexRun> runs, size_t rig_vertex_count);

// Reads a frame in the rig's vertex order, units and axes. Vertices that no run covers are left alone.
// Safe from several threads.
void read_mapped(const Cache& cache, const CacheMapping& mapping, size_t frame, std::span<Point> rig_points);

// The way back. Points of the cache that no run covers are left alone.
void map_to_cache(const CacheMapping& mapping, std::span<const Point> rig_points, std::span<Point> cache_points);

}  // namespace supple
