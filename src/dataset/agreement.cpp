#include "dataset/agreement.h"

#include <cmath>

#include "dataset/statistics.h"

namespace supple {
namespace {

constexpr size_t kLeastFrames = 5;
constexpr double kBestShare = 0.01;
// Of the radius: less movement than this says nothing.
constexpr double kLeastMovement = 5e-3;

double of_the_best(std::vector<double> misfits) {
    return misfits.size() < 4 ? kNoEvidence : quantile(std::move(misfits), kBestShare);
}

// The radius in each frame, and how far the centre moves between any two.
std::vector<double> size_and_travel(const std::vector<std::vector<Point>>& frames, size_t first, size_t count) {
    std::vector<double> series;
    std::vector<glm::dvec3> centres;
    for (const std::vector<Point>& frame : frames) {
        const auto part = std::span(frame).subspan(first, count);
        const std::vector<glm::dvec3> points(part.begin(), part.end());
        const glm::dvec3 centre =
            std::accumulate(points.begin(), points.end(), glm::dvec3(0)) / static_cast<double>(count);
        series.insert(series.end(), 4, radius_of(points, 1));
        for (const glm::dvec3& earlier : centres) series.push_back(glm::distance(centre, earlier));
        centres.push_back(centre);
    }
    return series;
}

}  // namespace

double series_misfit(const std::vector<double>& skinned, const std::vector<double>& cached, double spread) {
    std::vector<double> values;
    values.reserve(skinned.size());
    for (size_t index = 0; index < skinned.size(); ++index) {
        if (cached[index] > 0) values.push_back(skinned[index] / cached[index]);
    }
    const double scale = median(values);
    if (!(scale > 0 && spread > 0)) return kNoEvidence;
    values.resize(skinned.size());
    for (size_t index = 0; index < skinned.size(); ++index)
        values[index] = std::abs(cached[index] * scale - skinned[index]);
    return std::min(quantile(std::move(values), 0.74) / spread, kNoEvidence);
}

double spread_of(const std::vector<double>& values) {
    const double middle = median(values);
    double sum = 0;
    for (const double value : values) sum += std::abs(value - middle);
    return sum / static_cast<double>(values.size());
}

double travel_misfit(const Samples& samples) {
    if (samples.frame_count < kLeastFrames) return kNoEvidence;
    const size_t count = samples.vertex_count();
    const double least = kLeastMovement * radius_of(samples.skinned, samples.frame_count);
    std::vector<double> misfits, skinned(samples.frame_count), cached(skinned.size());
    for (size_t vertex = 0; vertex < count; ++vertex) {
        for (size_t frame = 0; frame < skinned.size(); ++frame) {
            const size_t here = frame * count + vertex, next = (here + count) % samples.skinned.size();
            skinned[frame] = glm::distance(samples.skinned[here], samples.skinned[next]);
            cached[frame] = glm::distance(samples.cached[here], samples.cached[next]);
        }
        const double usual = median(skinned);
        if (usual > least) misfits.push_back(series_misfit(skinned, cached, usual));
    }
    return of_the_best(std::move(misfits));
}

double shape_misfit(const Samples& samples) {
    if (samples.frame_count < kLeastFrames) return kNoEvidence;
    const size_t count = samples.vertex_count();
    const double least = kLeastMovement * radius_of(samples.skinned, samples.frame_count);
    std::vector<double> misfits, skinned(samples.frame_count), cached(skinned.size());
    for (size_t vertex = 0; vertex < count; ++vertex) {
        const size_t other = (vertex * 7919 + count / 2) % count;
        for (size_t frame = 0; frame < skinned.size(); ++frame) {
            skinned[frame] =
                glm::distance(samples.skinned[frame * count + vertex], samples.skinned[frame * count + other]);
            cached[frame] =
                glm::distance(samples.cached[frame * count + vertex], samples.cached[frame * count + other]);
        }
        // A distance that changes in only a few frames would pass among the wild values.
        const double spread = std::min(spread_of(skinned), quantile(skinned, 0.7) - quantile(skinned, 0.3));
        if (spread > least) misfits.push_back(series_misfit(skinned, cached, spread));
    }
    return of_the_best(std::move(misfits));
}

double mesh_misfit(const Snapshots& snapshots, const Mesh& mesh, size_t first_point, size_t point_count) {
    const std::vector<double> skinned = size_and_travel(snapshots.skinned, mesh.first_vertex, mesh.vertex_count);
    const std::vector<double> cached = size_and_travel(snapshots.cached, first_point, point_count);
    if (!std::isfinite(mean(cached))) return kNoEvidence;
    return series_misfit(skinned, cached, mean(skinned));
}

}  // namespace supple
