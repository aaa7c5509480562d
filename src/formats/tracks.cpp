#include "formats/tracks.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace supple {
namespace {

std::string list_paths(std::span<const std::string> paths) {
    constexpr size_t kShown = 5;
    std::string text;
    for (size_t index = 0; index < std::min(paths.size(), kShown); ++index) {
        text += fmt::format("{}{}", index > 0 ? ", " : "", printable(paths[index]));
    }
    return paths.size() > kShown ? fmt::format("{} and {} more", text, paths.size() - kShown) : text;
}

}  // namespace

void GeometrySize::add(const std::filesystem::path& file, const Track& track) {
    vertices_ += track.vertex_count;
    corners_ += std::max(track.faces.corners.size(), track.faces.sizes.size());
    if (vertices_ <= kMaxVertices && corners_ <= kMaxCorners) return;
    throw Error("cache_too_large", fmt::format("{} has too much geometry", to_text(file)),
                fmt::format("The limits are {} vertices and {} face corners.", kMaxVertices, kMaxCorners),
                "Choose a part with --object.");
}

void transform_points(const Matrix& matrix, std::span<Point> points) {
    if (matrix == Matrix(1)) return;
    const glm::dmat4x3 affine(matrix);
    for (Point& point : points) point = affine * glm::dvec4(point, 1);
}

Error changing_topology(const std::filesystem::path& file, std::string_view mesh, std::string_view frame,
                        size_t vertices_before, size_t vertices_after) {
    return {"topology_changes",
            fmt::format("{} in {} changes its topology at {}", printable(mesh), to_text(file), frame),
            vertices_before == vertices_after
                ? "Its faces change, so its vertices may no longer be the same ones."
                : fmt::format("It goes from {} vertices to {}.", vertices_before, vertices_after),
            "Export it without remeshing or triangulating each frame; or convert a part, with --object or --frames."};
}

std::vector<size_t> select_paths(const std::filesystem::path& file, std::span<const std::string> paths,
                                 std::string object) {
    // Maya shows the same path with bars.
    if (object.find('/') == std::string::npos) std::ranges::replace(object, '|', '/');
    const bool absolute = object.empty() || object.starts_with('/');
    std::string wanted = absolute ? object : "/" + object;
    if (!wanted.ends_with('/')) wanted += '/';

    std::map<std::string, std::vector<size_t>> matches;
    for (size_t index = 0; index < paths.size(); ++index) {
        const size_t at = (paths[index] + "/").find(wanted);
        if (at == 0 || (at != std::string::npos && !absolute)) {
            matches[paths[index].substr(0, at + wanted.size() - 1)].push_back(index);
        }
    }
    if (const auto whole = matches.find(wanted.substr(0, wanted.size() - 1)); whole != matches.end())
        return whole->second;
    if (matches.size() == 1) return matches.begin()->second;

    if (matches.empty()) {
        throw Error("object_not_found", fmt::format("{} has no mesh at or below {}", to_text(file), printable(object)),
                    fmt::format("Its meshes are {}.", list_paths(paths)), "Give --object one of those.");
    }
    std::vector<std::string> namesakes;
    namesakes.reserve(matches.size());
    for (const auto& match : matches) namesakes.push_back(match.first);
    throw Error("object_ambiguous", fmt::format("{} has several objects called {}", to_text(file), printable(object)),
                fmt::format("They are {}.", list_paths(namesakes)), "Give --object the whole path.");
}

void refuse_object(const std::filesystem::path& file, std::string_view format, const std::string& object) {
    if (object.empty()) return;
    throw Error("object_not_found", fmt::format("{} has no object {}", to_text(file), printable(object)),
                fmt::format("{} file is one list of vertices, without names.", format), "Leave out --object.");
}

}  // namespace supple
