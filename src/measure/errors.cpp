#include "measure/errors.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "scene/skinning.h"
#include "scene/triangles.h"

namespace supple {
namespace {

// Bins are the leading bits of a float: 256 an octave, from a nanometre to 16 kilometres. Less counts as zero.
class Histogram {
public:
    void add(float mm) { ++counts_[std::clamp(std::bit_cast<uint32_t>(mm) >> kShift, kFirst, kLast) - kFirst]; }

    void merge(const Histogram& other) {
        for (size_t bin = 0; bin < counts_.size(); ++bin) counts_[bin] += other.counts_[bin];
    }

    double quantile(double share, uint64_t count) const {
        const double rank = share * static_cast<double>(count - 1);
        const auto below = static_cast<uint64_t>(rank);
        return std::lerp(value_at(below), value_at(std::min(below + 1, count - 1)), rank - std::floor(rank));
    }

private:
    static constexpr uint32_t kShift = 15;
    static constexpr uint32_t kFirst = std::bit_cast<uint32_t>(0x1p-20F) >> kShift;
    static constexpr uint32_t kLast = std::bit_cast<uint32_t>(0x1p24F) >> kShift;

    double value_at(uint64_t rank) const {
        uint32_t bin = 0;
        for (uint64_t seen = counts_[0]; seen <= rank; seen += counts_[bin]) ++bin;
        return bin == 0 ? 0 : std::bit_cast<float>((bin + kFirst) << kShift | 1U << (kShift - 1));
    }

    std::vector<uint64_t> counts_ = std::vector<uint64_t>(kLast - kFirst + 1);
};

struct Sums {
    double plain = 0, by_area = 0, squares = 0, max = 0;
    Histogram histogram;
};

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
    const std::vector<Deformer>* deformers;
    const std::vector<double>* shares;
    double mm_per_unit;
    std::vector<Sums> sums;

    void add(const Pose& pose, std::span<const Point> truth, std::span<Point> predicted) {
        for (size_t index = 0; index < sums.size(); ++index) {
            (*deformers)[index](pose, predicted);
            Sums& sum = sums[index];
            for (size_t vertex = 0; vertex < truth.size(); ++vertex) {
                const double mm = glm::distance(glm::dvec3(predicted[vertex]), glm::dvec3(truth[vertex])) * mm_per_unit;
                sum.plain += mm;
                sum.by_area += mm * (*shares)[vertex];
                sum.squares += mm * mm;
                sum.max = std::max(sum.max, mm);
                sum.histogram.add(static_cast<float>(std::min(mm, 1e30)));
            }
        }
    }

    void merge(const Totals& other) {
        for (size_t index = 0; index < sums.size(); ++index) {
            Sums& sum = sums[index];
            const Sums& added = other.sums[index];
            sum.plain += added.plain;
            sum.by_area += added.by_area;
            sum.squares += added.squares;
            sum.max = std::max(sum.max, added.max);
            sum.histogram.merge(added.histogram);
        }
    }
};

}  // namespace

std::vector<ErrorFigures> measure_errors(const Dataset& data, const std::vector<Deformer>& deformers,
                                         Progress& progress) {
    const std::vector<double> shares = area_shares(data.rig());
    const uint64_t count = uint64_t{data.frame_count()} * shares.size();
    if (count == 0) return std::vector<ErrorFigures>(deformers.size());

    progress.begin("Measuring", data.frame_count());
    const Totals empty{&deformers, &shares, data.rig().space.metres_per_unit * 1000,
                       std::vector<Sums>(deformers.size())};
    const Totals total = total_over_frames(data, empty, progress);
    std::vector<ErrorFigures> figures;
    figures.reserve(total.sums.size());
    for (const Sums& sum : total.sums) {
        figures.push_back({.mean_mm = sum.plain / static_cast<double>(count),
                           .area_mean_mm = sum.by_area / static_cast<double>(data.frame_count()),
                           .rms_mm = std::sqrt(sum.squares / static_cast<double>(count)),
                           .p99_mm = std::min(sum.histogram.quantile(0.99, count), sum.max),
                           .max_mm = sum.max});
    }
    return figures;
}

Deformer skinning_alone(const Rig& rig) {
    return [&rig](const Pose& pose, std::span<Point> out) { deform(rig, pose, {}, out); };
}

}  // namespace supple
