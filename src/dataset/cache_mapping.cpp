#include "dataset/cache_mapping.h"

#include <algorithm>
#include <memory>
#include <numeric>

namespace supple {
namespace {

// Runs are often one vertex long, which is too short for a call.
void copy_run(const Point* from, size_t count, Point* to) {
    if (count == 1) {
        *to = *from;
    } else {
        std::copy_n(from, count, to);
    }
}

}  // namespace

std::vector<uint32_t> cache_points(std::span<const VertexRun> runs, size_t rig_vertex_count) {
    std::vector<uint32_t> points(rig_vertex_count, kNoPoint);
    for (const VertexRun& run : runs) {
        std::iota(&points[run.rig_vertex], &points[run.rig_vertex] + run.count,
                  static_cast<uint32_t>(run.cache_vertex));
    }
    return points;
}

void read_mapped(const Cache& cache, const CacheMapping& mapping, size_t frame, std::span<Point> rig_points) {
    const size_t cache_vertices = cache.layout().vertex_count();
    size_t in_place = 0;
    for (const VertexRun& run : mapping.runs) {
        if (run.rig_vertex != in_place || run.cache_vertex != in_place) break;
        in_place += run.count;
    }
    if (in_place == cache_vertices && in_place == rig_points.size()) {
        cache.read(frame, rig_points);
        align(mapping.alignment, rig_points);
        return;
    }
    const auto points = std::make_unique_for_overwrite<Point[]>(cache_vertices);
    cache.read(frame, {points.get(), cache_vertices});
    align(mapping.alignment, {points.get(), cache_vertices});
    for (const VertexRun& run : mapping.runs)
        copy_run(&points[run.cache_vertex], run.count, &rig_points[run.rig_vertex]);
}

void map_to_cache(const CacheMapping& mapping, std::span<const Point> rig_points, std::span<Point> cache_points) {
    std::vector<Point> points(rig_points.begin(), rig_points.end());
    align(inverse(mapping.alignment), points);
    for (const VertexRun& run : mapping.runs) {
        copy_run(&points[run.rig_vertex], run.count, &cache_points[run.cache_vertex]);
    }
}

}  // namespace supple
