#pragma once

#include <fstream>
#include <sstream>
#include <vector>

#include "formats/cache_file.h"

namespace supple::testing {

inline std::vector<Point> read_frame(const Cache& cache, size_t frame) {
    std::vector<Point> points(cache.layout().vertex_count());
    cache.read(frame, points);
    return points;
}

inline std::vector<std::vector<Point>> read_frames(const std::filesystem::path& path,
                                                   const CacheOptions& options = {}) {
    const std::unique_ptr<Cache> cache = open_cache(path, options);
    std::vector<std::vector<Point>> frames(cache->layout().frame_count);
    for (size_t frame = 0; frame < frames.size(); ++frame) frames[frame] = read_frame(*cache, frame);
    return frames;
}

// The layout's frame count is set from the frames.
inline void write_cache(const std::filesystem::path& path, CacheLayout layout,
                        const std::vector<std::vector<Point>>& frames) {
    layout.frame_count = frames.size();
    const std::unique_ptr<CacheWriter> writer = create_cache(path, layout);
    for (const std::vector<Point>& points : frames) writer->write(points);
    writer->finish();
}

// No two coordinates are equal, and none is short in decimal.
inline std::vector<std::vector<Point>> distinct_frames(size_t frame_count, size_t vertex_count) {
    std::vector<std::vector<Point>> frames(frame_count, std::vector<Point>(vertex_count));
    float next = 0;
    for (std::vector<Point>& points : frames) {
        for (Point& point : points) {
            point = Point(next + 1, -next - 2, next + 3) / 7.0F;
            next += 3;
        }
    }
    return frames;
}

// A quad and a triangle: seven vertices.
inline CacheLayout two_meshes() {
    return {{{"/hero/body/bodyShape", 4, {{4}, {0, 1, 2, 3}}}, {"/hero/eye/eyeShape", 3, {{3}, {0, 1, 2}}}}};
}

inline std::vector<Point> read_obj_points(const std::filesystem::path& path) {
    std::ifstream file(path);
    std::vector<Point> points;
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("v ")) continue;
        Point& point = points.emplace_back();
        std::istringstream(line.substr(2)) >> point.x >> point.y >> point.z;
    }
    return points;
}

}  // namespace supple::testing
