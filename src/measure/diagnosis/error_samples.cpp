#include "measure/diagnosis/error_samples.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "measure/errors.h"
#include "scene/edges.h"

namespace supple::diagnosis {
namespace {

constexpr size_t kWatchedVertices = 16;
constexpr size_t kLeastTwins = 10, kLeastTwinGap = 5;
constexpr float kTwinDistance = 0.02F;

using Neighbours = std::map<uint32_t, std::set<uint32_t>>;

std::vector<uint32_t> draw_vertices(const SkinRegion& region, std::span<const float> vertex_mm) {
    const double step = region.mean_of(vertex_mm) * static_cast<double>(region.vertices.size()) / kWatchedVertices;
    std::vector<uint32_t> drawn;
    double due = step / 2;
    for (const uint32_t vertex : region.vertices) {
        due -= vertex_mm[vertex];
        while (due <= 0 && drawn.size() < kWatchedVertices) {
            drawn.push_back(vertex);
            due += step;
        }
    }
    return drawn;
}

Neighbours neighbours_of(const Rig& rig, const std::vector<ErrorSample>& samples) {
    Neighbours neighbours;
    for (const ErrorSample& sample : samples) {
        for (const uint32_t vertex : sample.vertices) neighbours[vertex];
    }
    for_each_side(rig, [&](uint32_t from, uint32_t to) {
        if (const auto found = neighbours.find(from); found != neighbours.end()) found->second.insert(to);
        if (const auto found = neighbours.find(to); found != neighbours.end()) found->second.insert(from);
    });
    return neighbours;
}

Point turned_back(const Rig& rig, const Pose& pose, uint32_t vertex, const Point& offset) {
    Point turned(0);
    for (const auto& [bone, weight] : influences_of(rig, vertex)) {
        turned += weight * (offset * glm::mat3(pose.skinning[bone]));
    }
    return turned;
}

float mean_length(const SkinRegion& region, std::span<const Point> offsets) {
    double sum = 0;
    for (const uint32_t vertex : region.vertices) sum += glm::length(offsets[vertex]);
    return static_cast<float>(sum / static_cast<double>(region.vertices.size()));
}

// Scaled so that independent offsets give their own length.
float roughness_at(uint32_t vertex, const std::set<uint32_t>& neighbours, std::span<const Point> offsets) {
    if (neighbours.empty()) return 0;
    const auto count = static_cast<float>(neighbours.size());
    Point around(0);
    for (const uint32_t neighbour : neighbours) around += offsets[neighbour] / count;
    return glm::distance(offsets[vertex], around) / std::sqrt(1 + 1 / count);
}

}  // namespace

double ErrorSample::roughness(size_t frames) const {
    const auto sum = [&](std::span<const float> mm) { return std::accumulate(mm.begin(), mm.end(), 0.0); };
    const double plain = sum(std::span(plain_mm).first(frames));
    return plain > 0 ? sum(std::span(rough_mm).first(frames)) / plain : 0;
}

std::optional<double> ErrorSample::disagreement(std::span<const std::pair<size_t, size_t>> twins) const {
    if (twins.size() < kLeastTwins) return std::nullopt;
    double apart = 0, plain = 0;
    for (const auto& [first, second] : twins) {
        for (size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            apart += glm::distance(offsets[first][vertex], offsets[second][vertex]);
            plain += std::hypot(glm::length(offsets[first][vertex]), glm::length(offsets[second][vertex]));
        }
    }
    return plain > 0 ? apart / plain : 0;
}

std::vector<ErrorSample> sample_errors(const Dataset& data, const Deformer& model, const SkinRegions& regions,
                                       std::span<const size_t> chosen_regions, std::span<const float> vertex_mm,
                                       std::span<const size_t> frames, Progress& progress) {
    const Rig& rig = data.rig();
    const std::vector<float> zeros(frames.size());
    std::vector<ErrorSample> samples;
    for (const size_t region : chosen_regions) {
        samples.push_back({region, draw_vertices(regions.list[region], vertex_mm),
                           std::vector<std::vector<Point>>(frames.size()), zeros, zeros, zeros, zeros});
    }
    const Neighbours neighbours = neighbours_of(rig, samples);
    const auto to_mm = static_cast<float>(mm_per_unit(rig));
    progress.begin("Looking for causes", frames.size());
    parallel_for(frames.size(), [&](size_t row) {
        const Pose& pose = data.poses()[frames[row]];
        std::vector<Point> truth(rig.rest.size());
        data.read_truth(frames[row], truth);
        const auto offsets_mm = [&](const Deformer& deformer) {
            std::vector<Point> points(truth.size());
            deformer(data, frames[row], points);
            for (size_t vertex = 0; vertex < points.size(); ++vertex) {
                points[vertex] = (points[vertex] - truth[vertex]) * to_mm;
            }
            return points;
        };
        const std::vector<Point> offsets = offsets_mm(model), unaided = offsets_mm(skinning_alone(rig));
        for (ErrorSample& sample : samples) {
            sample.model_mm[row] = mean_length(regions.list[sample.region], offsets);
            sample.skinning_mm[row] = mean_length(regions.list[sample.region], unaided);
            for (const uint32_t vertex : sample.vertices) {
                sample.offsets[row].push_back(turned_back(rig, pose, vertex, offsets[vertex]));
                sample.rough_mm[row] += roughness_at(vertex, neighbours.at(vertex), offsets);
                sample.plain_mm[row] += glm::length(offsets[vertex]);
            }
        }
        progress.advance(1);
    });
    return samples;
}

std::vector<std::pair<size_t, size_t>> find_twins(const Readings& readings, size_t frames) {
    std::vector<std::pair<size_t, size_t>> twins;
    for (size_t first = 0; first < frames; ++first) {
        for (size_t second = first + kLeastTwinGap; second < frames; ++second) {
            const auto agrees = [&](const auto& poses) {
                return distance(poses[first], poses[second]) < kTwinDistance;
            };
            if (!std::ranges::all_of(readings, agrees)) continue;
            twins.emplace_back(first, second);
            break;
        }
    }
    return twins;
}

}  // namespace supple::diagnosis
