#include "measure/errors.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "scene/skinning.h"
#include "scene/triangles.h"

namespace supple {
namespace {

// Bins are the leading bits of a float: 256 an octave, from a nanometre to 16 kilometres. Less counts as zero.
constexpr uint32_t kBinShift = 15;
constexpr uint32_t kFirstBin = std::bit_cast<uint32_t>(0x1p-20F) >> kBinShift;
constexpr uint32_t kLastBin = std::bit_cast<uint32_t>(0x1p24F) >> kBinShift;

uint32_t bin_of(double mm) {
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(std::min(mm, 1e30)));
    return std::clamp(bits >> kBinShift, kFirstBin, kLastBin) - kFirstBin;
}

double value_at(const std::vector<uint64_t>& histogram, uint64_t rank) {
    uint32_t bin = 0;
    for (uint64_t seen = histogram[0]; seen <= rank; seen += histogram[bin]) ++bin;
    return bin == 0 ? 0 : std::bit_cast<float>((bin + kFirstBin) << kBinShift | 1U << (kBinShift - 1));
}

double quantile_of(const std::vector<uint64_t>& histogram, double share, uint64_t count) {
    const double rank = share * static_cast<double>(count - 1);
    const auto below = static_cast<uint64_t>(rank);
    return std::lerp(value_at(histogram, below), value_at(histogram, std::min(below + 1, count - 1)),
                     rank - std::floor(rank));
}

// They sum to one. Without any surface, vertices weigh the same.
std::vector<double> area_shares(const Rig& rig) {
    std::vector<double> shares(rig.rest.size());
    for (const auto& corners : triangles(rig)) {
        const glm::dvec3 a(rig.rest[corners[0]]), b(rig.rest[corners[1]]), c(rig.rest[corners[2]]);
        const double area = glm::length(glm::cross(b - a, c - a));
        for (const uint32_t corner : corners) shares[corner] += area;
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share = total > 0 ? share / total : 1 / static_cast<double>(shares.size());
    return shares;
}

struct Totals {
    const Dataset* data;
    const std::vector<Deformer>* deformers;
    std::vector<ErrorSums> sums;

    void add(size_t frame, std::span<const Point> truth, std::span<Point> predicted) {
        std::vector<double> mm(truth.size());
        for (size_t index = 0; index < sums.size(); ++index) {
            (*deformers)[index](*data, frame, predicted);
            distances_mm(data->rig(), predicted, truth, mm);
            sums[index].add(mm);
        }
    }

    void merge(const Totals& other) {
        for (size_t index = 0; index < sums.size(); ++index) sums[index].merge(other.sums[index]);
    }
};

}  // namespace

ErrorSums::ErrorSums(size_t vertex_count) : by_vertex_(vertex_count), histogram_(kLastBin - kFirstBin + 1) {}

void ErrorSums::add(std::span<const double> errors) {
    double squares = 0, max = max_;
    for (size_t vertex = 0; vertex < errors.size(); ++vertex) {
        const double error = errors[vertex];
        by_vertex_[vertex] += error;
        squares += error * error;
        max = std::max(max, error);
        ++histogram_[bin_of(error)];
    }
    ++frames_;
    squares_ += squares;
    max_ = max;
}

void ErrorSums::merge(const ErrorSums& other) {
    frames_ += other.frames_;
    squares_ += other.squares_;
    max_ = std::max(max_, other.max_);
    for (size_t vertex = 0; vertex < by_vertex_.size(); ++vertex) by_vertex_[vertex] += other.by_vertex_[vertex];
    for (size_t bin = 0; bin < histogram_.size(); ++bin) histogram_[bin] += other.histogram_[bin];
}

ErrorFigures ErrorSums::figures(const Rig& rig) const {
    ErrorFigures figures{.vertex_mm = std::vector<float>(by_vertex_.size())};
    const uint64_t count = uint64_t{frames_} * by_vertex_.size();
    if (count == 0) return figures;
    const std::vector<double> shares = area_shares(rig);
    for (size_t vertex = 0; vertex < by_vertex_.size(); ++vertex) {
        const double mean = by_vertex_[vertex] / static_cast<double>(frames_);
        figures.vertex_mm[vertex] = static_cast<float>(std::min(mean, 1e30));
        figures.mean_mm += mean / static_cast<double>(by_vertex_.size());
        figures.area_mean_mm += mean * shares[vertex];
    }
    figures.rms_mm = std::sqrt(squares_ / static_cast<double>(count));
    figures.p99_mm = std::min(quantile_of(histogram_, 0.99, count), max_);
    figures.max_mm = max_;
    return figures;
}

void distances_mm(const Rig& rig, std::span<const Point> from, std::span<const Point> to, std::span<double> out) {
    const double mm_per_unit = rig.space.metres_per_unit * 1000;
    for (size_t vertex = 0; vertex < out.size(); ++vertex) {
        out[vertex] = glm::distance(glm::dvec3(from[vertex]), glm::dvec3(to[vertex])) * mm_per_unit;
    }
}

std::vector<ErrorFigures> measure_errors(const Dataset& data, const std::vector<Deformer>& deformers,
                                         Progress& progress) {
    progress.begin("Measuring", data.frame_count());
    const Totals empty{&data, &deformers, std::vector(deformers.size(), ErrorSums(data.rig().rest.size()))};
    const Totals total = total_over_frames(data, empty, progress);
    std::vector<ErrorFigures> figures;
    for (const ErrorSums& sums : total.sums) figures.push_back(sums.figures(data.rig()));
    return figures;
}

Deformer skinning_alone(const Rig& rig) {
    return [&rig](const Pose& pose, std::span<Point> out) { deform(rig, pose, {}, out); };
}

}  // namespace supple
