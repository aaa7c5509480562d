#include "dataset/cache_mapping.h"

#include <algorithm>
#include <memory>

namespace supple {

void read_mapped(const Cache& cache, const CacheMapping& mapping, size_t frame, std::span<Point> rig_points) {
    const size_t cache_vertices = cache.layout().vertex_count();
    const auto stays = [](const VertexRun& run) { return run.rig_vertex == run.cache_vertex; };
    if (cache_vertices == rig_points.size() && std::all_of(mapping.runs.begin(), mapping.runs.end(), stays)) {
        cache.read(frame, rig_points);
    } else {
        const auto points = std::make_unique_for_overwrite<Point[]>(cache_vertices);
        cache.read(frame, {points.get(), cache_vertices});
        for (const VertexRun& run : mapping.runs) {
            std::copy_n(points.get() + run.cache_vertex, run.count, rig_points.data() + run.rig_vertex);
        }
    }
    align(mapping.alignment, rig_points);
}

void map_to_cache(const CacheMapping& mapping, std::span<const Point> rig_points, std::span<Point> cache_points) {
    const Alignment back = inverse(mapping.alignment);
    for (const VertexRun& run : mapping.runs) {
        std::copy_n(rig_points.data() + run.rig_vertex, run.count, cache_points.data() + run.cache_vertex);
        align(back, cache_points.subspan(run.cache_vertex, run.count));
    }
}

}  // namespace supple
