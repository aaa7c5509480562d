#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "scene/cache.h"

namespace supple {

constexpr size_t kMaxVertices = 50'000'000;
constexpr size_t kMaxCorners = 200'000'000;

// For a format whose instances can multiply a small file.
class GeometrySize {
public:
    // Throws Error once the tracks together pass the limits.
    void add(const std::filesystem::path& file, const Track& track);

private:
    size_t vertices_ = 0, corners_ = 0;
};

void transform_points(const Matrix& matrix, std::span<Point> points);

// `frame` is as describe_frame() gives it. Equal vertex counts mean that the faces differ.
Error changing_topology(const std::filesystem::path& file, std::string_view mesh, std::string_view frame,
                        size_t vertices_before, size_t vertices_after);

// The paths at or below `object`, as indices: it is a whole path or, if it is no such thing, the end of exactly one
// object's path. Empty stands for all. Throws Error.
std::vector<size_t> select_paths(const std::filesystem::path& file, std::span<const std::string> paths,
                                 std::string object);

// For a format that is one list of vertices. Throws Error unless `object` is empty.
void refuse_object(const std::filesystem::path& file, std::string_view format, const std::string& object);

}  // namespace supple
