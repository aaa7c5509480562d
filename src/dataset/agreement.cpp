#include "dataset/agreement.h"

#include <cmath>
#include <optional>

#include "dataset/statistics.h"

namespace supple {
namespace {

constexpr size_t kLeastFrames = 5;
constexpr double kBestShare = 0.01;
// Of the radius: less movement than this says nothing.
constexpr double kLeastMovement = 5e-3;

using Series = std::vector<double>;

// A length for each sampled vertex in each frame, on both sides.
struct Lengths {
    std::vector<Series> skinned, cached;
};

// `other_end` gives the place in the samples to which a vertex of a frame is measured.
template <class OtherEnd>
Lengths measure(const Samples& samples, OtherEnd other_end) {
    const size_t count = samples.vertex_count();
    Lengths lengths{std::vector<Series>(count), std::vector<Series>(count)};
    for (size_t frame = 0; frame < samples.frame_count; ++frame) {
        for (size_t vertex = 0; vertex < count; ++vertex) {
            const size_t here = frame * count + vertex, there = other_end(frame, vertex);
            lengths.skinned[vertex].push_back(glm::distance(samples.skinned[here], samples.skinned[there]));
            lengths.cached[vertex].push_back(glm::distance(samples.cached[here], samples.cached[there]));
        }
    }
    return lengths;
}

Lengths spans_of(const Samples& samples) {
    const size_t count = samples.vertex_count();
    return measure(samples,
                   [&](size_t frame, size_t vertex) { return frame * count + (vertex * 7919 + count / 2) % count; });
}

// A span that changes in only a few frames would pass among the wild values.
double change_of_span(const Series& span) {
    return std::min(spread_of(span), quantile(span, 0.7) - quantile(span, 0.3));
}

double usual_ratio(const Series& skinned, const Series& cached) {
    Series ratios;
    for (size_t index = 0; index < skinned.size(); ++index) {
        if (cached[index] > 0) ratios.push_back(skinned[index] / cached[index]);
    }
    return median(std::move(ratios));
}

double misfit_at(double scale, const Series& skinned, const Series& cached, double spread) {
    if (!(scale > 0 && spread > 0)) return kNoEvidence;
    Series misses(skinned.size());
    for (size_t index = 0; index < skinned.size(); ++index)
        misses[index] = std::abs(cached[index] * scale - skinned[index]);
    return std::min(quantile(std::move(misses), 0.74) / spread, kNoEvidence);
}

// Of the lengths that show enough `movement`. Without a `scale`, each is given the one that suits it.
double misfit_of_the_best(const Samples& samples, const Lengths& lengths, double (*movement)(const Series&),
                          std::optional<double> scale = {}) {
    if (samples.frame_count < kLeastFrames) return kNoEvidence;
    const double least = kLeastMovement * radius_of(samples.skinned, samples.frame_count);
    Series misfits;
    for (size_t vertex = 0; vertex < samples.vertex_count(); ++vertex) {
        const Series &skinned = lengths.skinned[vertex], &cached = lengths.cached[vertex];
        if (const double spread = movement(skinned); spread > least)
            misfits.push_back(misfit_at(scale ? *scale : usual_ratio(skinned, cached), skinned, cached, spread));
    }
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
    return misfit_at(usual_ratio(skinned, cached), skinned, cached, spread);
}

double spread_of(const std::vector<double>& values) {
    const double middle = median(values);
    double sum = 0;
    for (const double value : values) sum += std::abs(value - middle);
    return sum / static_cast<double>(values.size());
}

double travel_misfit(const Samples& samples) {
    const auto in_next_frame = [&](size_t frame, size_t vertex) {
        return (frame + 1) % samples.frame_count * samples.vertex_count() + vertex;
    };
    return misfit_of_the_best(samples, measure(samples, in_next_frame),
                              [](const Series& steps) { return median(steps); });
}

double shape_misfit(const Samples& samples) { return misfit_of_the_best(samples, spans_of(samples), change_of_span); }

double size_misfit(const Samples& samples) {
    const Lengths spans = spans_of(samples);
    Series scales;
    for (size_t vertex = 0; vertex < samples.vertex_count(); ++vertex)
        scales.push_back(usual_ratio(spans.skinned[vertex], spans.cached[vertex]));
    return misfit_of_the_best(samples, spans, change_of_span, median(std::move(scales)));
}

double mesh_misfit(const Snapshots& snapshots, const Mesh& mesh, size_t first_point, size_t point_count) {
    const std::vector<double> skinned = size_and_travel(snapshots.skinned, mesh.first_vertex, mesh.vertex_count);
    const std::vector<double> cached = size_and_travel(snapshots.cached, first_point, point_count);
    if (!std::isfinite(mean(cached))) return kNoEvidence;
    return series_misfit(skinned, cached, mean(skinned));
}

}  // namespace supple
