#include "dataset/samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "dataset/statistics.h"
#include "scene/skinning.h"

namespace supple {
namespace {

constexpr size_t kFrames = 12;
constexpr size_t kVertices = 2048;
constexpr size_t kLeastVerticesOfAMesh = 16;

constexpr size_t kTriesForASoundFrame = 8;
// No character grows or shrinks by this much within a clip.
constexpr double kWildSize = 4;

// The root mean square distance from the centre; not finite if a point is not.
double size_of(const std::vector<Point>& frame, std::span<const uint32_t> points) {
    glm::dvec3 sum(0);
    double squares = 0;
    for (const uint32_t point : points) {
        const glm::dvec3 offset = glm::dvec3(frame[point]) - glm::dvec3(frame[points[0]]);
        sum += offset;
        squares += glm::dot(offset, offset);
    }
    const auto count = static_cast<double>(points.size());
    return std::sqrt(std::abs(squares / count - glm::dot(sum, sum) / (count * count)));
}

struct SoundFrame {
    Moment moment;
    std::vector<Point> points;
    double size = 0;
};

// The first that is finite and no repeat, or else the first that is finite.
std::optional<SoundFrame> first_sound(const Cache& cache, std::span<const Moment> moments,
                                      std::span<const uint32_t> points) {
    std::optional<SoundFrame> repeat;
    std::vector<Point> before(cache.layout().vertex_count());
    for (const size_t index : scatter(moments.size(), kTriesForASoundFrame)) {
        SoundFrame frame{moments[index], std::vector<Point>(before.size())};
        cache.read(frame.moment.sample, frame.points);
        frame.size = size_of(frame.points, points);
        if (!std::isfinite(frame.size)) continue;
        if (frame.moment.sample == 0) return frame;
        cache.read(frame.moment.sample - 1, before);
        if (before != frame.points) return frame;
        if (!repeat) repeat = std::move(frame);
    }
    return repeat;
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

Snapshots take_snapshots(const Pair& pair, std::span<const Moment> moments, std::span<const uint32_t> points) {
    std::vector<SoundFrame> frames;
    std::vector<double> sizes;
    const std::vector<size_t> starts = scatter(moments.size(), kFrames);
    for (size_t index = 0; index < starts.size(); ++index) {
        const size_t end = index + 1 < starts.size() ? starts[index + 1] : moments.size();
        if (auto frame = first_sound(pair.cache, moments.subspan(starts[index], end - starts[index]), points)) {
            sizes.push_back(frame->size);
            frames.push_back(std::move(*frame));
        }
    }
    const double usual = median(sizes);
    Snapshots snapshots;
    std::optional<Pose> first;
    for (SoundFrame& frame : frames) {
        if (frame.size > usual * kWildSize || frame.size < usual / kWildSize) continue;
        const Pose pose = pair.timeline.pose(frame.moment.frame);
        if (!first) first = pose;
        snapshots.poses_differ |= pose.skinning != first->skinning || pose.curves != first->curves;
        deform(pair.rig, pose, {}, snapshots.skinned.emplace_back(pair.rig.rest.size()));
        snapshots.cached.push_back(std::move(frame.points));
    }
    return snapshots;
}

Samples take_samples(const Rig& rig, std::span<const VertexRun> runs, const Snapshots& snapshots) {
    const std::vector<uint32_t> points = cache_points(runs, rig.rest.size());
    const auto tracked = static_cast<size_t>(std::ssize(points) - std::ranges::count(points, kNoPoint));
    Samples samples{.frame_count = snapshots.cached.size(), .poses_differ = snapshots.poses_differ};
    std::vector<size_t> vertices;
    std::vector<std::pair<size_t, size_t>> edges;
    for (uint32_t index = 0; index < rig.meshes.size(); ++index) {
        const Mesh& mesh = rig.meshes[index];
        if (mesh.vertex_count == 0 || points[mesh.first_vertex] == kNoPoint) continue;
        const size_t wanted = std::max(kLeastVerticesOfAMesh, kVertices * mesh.vertex_count / tracked);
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

    for (size_t frame = 0; frame < samples.frame_count; ++frame) {
        const std::vector<Point>&skinned = snapshots.skinned[frame], &cached = snapshots.cached[frame];
        for (const size_t vertex : vertices) {
            samples.skinned.emplace_back(skinned[vertex]);
            samples.cached.emplace_back(cached[points[vertex]]);
        }
        for (const auto& [from, to] : edges) {
            const double in_rig = glm::distance(glm::dvec3(skinned[from]), glm::dvec3(skinned[to]));
            const double in_cache = glm::distance(glm::dvec3(cached[points[from]]), glm::dvec3(cached[points[to]]));
            if (in_rig > 0 && in_cache > 0) samples.edge_ratios.push_back(in_rig / in_cache);
        }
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

Samples only_frames(const Samples& samples, std::span<const size_t> frames) {
    Samples kept{frames.size(), samples.poses_differ, samples.meshes, {}, {}, samples.edge_ratios};
    for (const size_t frame : frames) {
        const auto first = static_cast<ptrdiff_t>(frame * samples.vertex_count());
        std::copy_n(samples.skinned.begin() + first, samples.vertex_count(), std::back_inserter(kept.skinned));
        std::copy_n(samples.cached.begin() + first, samples.vertex_count(), std::back_inserter(kept.cached));
    }
    return kept;
}

std::vector<double> distances(std::span<const glm::dvec3> a, std::span<const glm::dvec3> b) {
    std::vector<double> result(a.size());
    for (size_t index = 0; index < a.size(); ++index) result[index] = glm::distance(a[index], b[index]);
    return result;
}

}  // namespace supple
