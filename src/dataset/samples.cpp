#include "dataset/samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "scene/skinning.h"

namespace supple {
namespace {

constexpr size_t kFrames = 12;
constexpr size_t kVertices = 2048;
constexpr size_t kLeastVerticesOfAMesh = 16;

// `wanted` rising indices below `count`, each at an irregular place in its own stretch.
std::vector<size_t> scatter(size_t count, size_t wanted) {
    std::vector<size_t> indices(std::min(count, wanted));
    for (size_t index = 0; index < indices.size(); ++index) {
        const size_t begin = index * count / indices.size();
        const size_t end = (index + 1) * count / indices.size();
        const double place = std::fmod(static_cast<double>(index) * 0.6180339887, 1.0);
        indices[index] = begin + static_cast<size_t>(place * static_cast<double>(end - begin));
    }
    return indices;
}

void centre(std::span<glm::dvec3> points) {
    const glm::dvec3 sum = std::accumulate(points.begin(), points.end(), glm::dvec3(0));
    for (glm::dvec3& point : points) point -= sum / static_cast<double>(points.size());
}

void centre_frames(std::vector<glm::dvec3>& points, size_t frame_count) {
    const size_t count = points.size() / frame_count;
    for (size_t frame = 0; frame < frame_count; ++frame) centre(std::span(points).subspan(frame * count, count));
}

}  // namespace

std::vector<size_t> spread_frames(size_t count) {
    std::vector<size_t> frames = scatter(count, kFrames);
    if (!frames.empty()) frames.back() = count - 1;
    return frames;
}

Samples take_samples(const Rig& rig, const Clip& clip) {
    Samples samples;
    std::vector<size_t> vertices;
    std::vector<std::pair<size_t, size_t>> edges;
    for (uint32_t index = 0; index < rig.meshes.size(); ++index) {
        const Mesh& mesh = rig.meshes[index];
        const size_t wanted = std::max(kLeastVerticesOfAMesh, kVertices * mesh.vertex_count / rig.rest.size());
        for (const size_t vertex : scatter(mesh.vertex_count, wanted)) vertices.push_back(mesh.first_vertex + vertex);
        samples.meshes.resize(vertices.size(), index);

        std::vector<size_t> starts(mesh.faces.sizes.size());
        std::exclusive_scan(mesh.faces.sizes.begin(), mesh.faces.sizes.end(), starts.begin(), size_t{0});
        for (const size_t face : scatter(starts.size(), wanted)) {
            const size_t size = mesh.faces.sizes[face];
            if (size < 2) continue;
            const uint32_t* corners = &mesh.faces.corners[starts[face]];
            edges.emplace_back(mesh.first_vertex + corners[face % size],
                               mesh.first_vertex + corners[(face + 1) % size]);
        }
    }

    std::vector<Point> skinned(rig.rest.size()), cached(rig.rest.size());
    for (const size_t frame : spread_frames(clip.poses.size())) {
        deform(rig, clip.poses[frame], {}, skinned);
        read_cache_frame(rig, clip, clip.first_frame + frame, cached);
        for (const size_t vertex : vertices) {
            samples.skinned.emplace_back(skinned[vertex]);
            samples.cached.emplace_back(cached[vertex]);
        }
        for (const auto& [from, to] : edges) {
            const double in_rig = glm::distance(glm::dvec3(skinned[from]), glm::dvec3(skinned[to]));
            const double in_cache = glm::distance(glm::dvec3(cached[from]), glm::dvec3(cached[to]));
            if (in_rig > 0 && in_cache > 0) samples.edge_ratios.push_back(in_rig / in_cache);
        }
        ++samples.frame_count;
    }
    return samples;
}

Samples aligned(Samples samples, const Alignment& alignment) {
    const glm::dmat3 matrix = to_matrix(alignment);
    for (glm::dvec3& point : samples.cached) point = matrix * point;
    for (double& ratio : samples.edge_ratios) ratio /= alignment.scale;
    return samples;
}

Samples centred(Samples samples) {
    centre_frames(samples.skinned, samples.frame_count);
    centre_frames(samples.cached, samples.frame_count);
    return samples;
}

double radius_of(const std::vector<glm::dvec3>& points, size_t frame_count) {
    std::vector<glm::dvec3> offsets = points;
    centre_frames(offsets, frame_count);
    const size_t count = points.size() / frame_count;
    std::vector<double> sums(frame_count);
    for (size_t index = 0; index < offsets.size(); ++index) {
        sums[index / count] += glm::dot(offsets[index], offsets[index]);
    }
    return std::sqrt(median(std::move(sums)) / static_cast<double>(count));
}

double median(std::vector<double> values) {
    if (values.empty()) return 0;
    const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

}  // namespace supple
