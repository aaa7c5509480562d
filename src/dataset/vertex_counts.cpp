#include "dataset/vertex_counts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>

#include "dataset/wording.h"
#include "scene/names.h"

namespace supple {
namespace {

constexpr int kMostLevels = 4;

// For each of the mesh's vertices, a number that those in one place share.
std::vector<size_t> weld(const Rig& rig, const Mesh& mesh) {
    std::map<std::array<float, 3>, size_t> places;
    std::vector<size_t> welded;
    for (const Point& point : std::span(rig.rest).subspan(mesh.first_vertex, mesh.vertex_count)) {
        welded.push_back(places.try_emplace({point.x, point.y, point.z}, places.size()).first->second);
    }
    return welded;
}

struct Elements {
    size_t vertices = 0, edges = 0, faces = 0, corners = 0;
};

Elements count_elements(const Rig& rig, std::span<const size_t> meshes) {
    Elements total;
    for (const size_t index : meshes) {
        const Mesh& mesh = rig.meshes[index];
        const std::vector<size_t> welded = weld(rig, mesh);
        std::set<std::pair<size_t, size_t>> edges;
        const uint32_t* corners = mesh.faces.corners.data();
        for (const uint32_t size : mesh.faces.sizes) {
            for (uint32_t corner = 0; corner < size; ++corner) {
                edges.emplace(std::minmax(welded[corners[corner]], welded[corners[(corner + 1) % size]]));
            }
            corners += size;
        }
        total = {total.vertices + std::ranges::max(welded) + 1, total.edges + edges.size(),
                 total.faces + mesh.faces.sizes.size(), total.corners + mesh.faces.corners.size()};
    }
    return total;
}

// How often the meshes must be subdivided, into quads or into triangles, to have `count` vertices; or 0.
int subdivision_level(const Elements& base, size_t count) {
    Elements quads = base, triangles = base;
    for (int level = 1; level <= kMostLevels && base.faces > 0; ++level) {
        quads = {quads.vertices + quads.edges + quads.faces, 2 * quads.edges + quads.corners, quads.corners,
                 4 * quads.corners};
        triangles = {triangles.vertices + triangles.edges, 2 * triangles.edges + 3 * triangles.faces,
                     4 * triangles.faces};
        if (quads.vertices == count || triangles.vertices == count) return level;
    }
    return 0;
}

}  // namespace

size_t welded_count(const Rig& rig, const Mesh& mesh) {
    return distinct_count(std::span(rig.rest).subspan(mesh.first_vertex, mesh.vertex_count));
}

// By their bits, which can be sorted even if they are NaN. Adding zero turns -0 into 0.
size_t distinct_count(std::span<const Point> points) {
    std::vector<std::array<uint32_t, 3>> places;
    places.reserve(points.size());
    for (const Point& point : points) places.push_back(std::bit_cast<std::array<uint32_t, 3>>(point + 0.0F));
    std::ranges::sort(places);
    return places.size() - std::ranges::unique(places).size();
}

bool is_subdivision(const Rig& rig, size_t mesh, size_t count) {
    return subdivision_level(count_elements(rig, {&mesh, 1}), count) > 0;
}

std::string describe(const Track& track) {
    return track.path.empty() ? fmt::format("one unnamed mesh ({})", track.vertex_count)
                              : fmt::format("{} ({})", quote(track.path), track.vertex_count);
}

std::string describe_counts(const Pair& pair) {
    std::vector<std::string> meshes, tracks;
    meshes.reserve(pair.rig.meshes.size());
    for (const Mesh& mesh : pair.rig.meshes)
        meshes.push_back(fmt::format("{} ({})", quote(mesh.name), mesh.vertex_count));
    for (const Track& track : pair.cache.layout().tracks) tracks.push_back(describe(track));
    return fmt::format("Vertices of the rig: {}. Of the cache: {}.", list_some(meshes), list_some(tracks));
}

Error count_mismatch(const Pair& pair, std::span<const size_t> meshes, std::span<const size_t> tracks) {
    const std::vector<Track>& all = pair.cache.layout().tracks;
    size_t vertices = 0, points = 0;
    for (const size_t mesh : meshes) vertices += pair.rig.meshes[mesh].vertex_count;
    for (const size_t track : tracks) points += all[track].vertex_count;
    std::string problem =
        fmt::format("{} has {} vertices, but {} has {}", pair.names.cache, points, pair.names.rig, vertices);
    if (meshes.size() == 1 && tracks.size() == 1 && !all[tracks[0]].path.empty()) {
        problem = fmt::format("{} has {} vertices in {}, but {} has {} in {}", quote(all[tracks[0]].path), points,
                              pair.names.cache, quote(pair.rig.meshes[meshes[0]].name), vertices, pair.names.rig);
    }
    if (const int level = subdivision_level(count_elements(pair.rig, meshes), points); level > 0) {
        return {"cache_subdivided", problem, fmt::format("That is the rig's mesh at subdivision level {}.", level),
                "Turn subdivision or smooth preview off, and export the cache again."};
    }
    return {"vertex_count_mismatch", problem, describe_counts(pair) + " Vertices split at seams do not explain it.",
            "Export both from the same meshes. To choose among the cache's, pass --object or --track."};
}

}  // namespace supple
