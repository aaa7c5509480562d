#include "dataset/quantised.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "dataset/statistics.h"
#include "dataset/wording.h"

namespace supple {
namespace {

using Points = std::vector<glm::dvec3>;

// Of the radius. Finer steps are far below any model's error.
constexpr double kLeastStep = 1e-4;

// The step of the grid that the values lie on, or 0.
double grid_step(std::vector<double> values, double least) {
    std::ranges::sort(values);
    std::vector<double> gaps;
    for (size_t index = 1; index < values.size(); ++index) {
        if (values[index] - values[index - 1] > least / 20) gaps.push_back(values[index] - values[index - 1]);
    }
    if (gaps.size() < 16) return 0;
    const double step = std::ranges::min(gaps);
    std::erase_if(gaps, [&](double gap) { return gap > 8.5 * step; });
    const auto is_multiple = [&](double gap) { return std::abs(gap / step - std::round(gap / step)) < 0.1; };
    return step >= least && gaps.size() >= 12 && std::ranges::all_of(gaps, is_multiple) ? step : 0;
}

// In most frames and axes; some formats choose a grid for each.
double usual_grid_step(const Points& points, size_t frame_count) {
    const double least = kLeastStep * radius_of(points, frame_count);
    const size_t count = points.size() / frame_count;
    std::vector<double> steps, values(count);
    for (size_t frame = 0; frame < frame_count; ++frame) {
        for (int axis = 0; axis < 3; ++axis) {
            for (size_t vertex = 0; vertex < count; ++vertex) values[vertex] = points[frame * count + vertex][axis];
            steps.push_back(grid_step(values, least));
        }
    }
    return median(std::move(steps));
}

// The step at the furthest coordinate, if all are 16-bit floats; or 0.
double half_float_step(const Points& points) {
    double furthest = 0;
    for (const glm::dvec3& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            if ((std::bit_cast<uint32_t>(static_cast<float>(point[axis])) & 0x1FFFU) != 0) return 0;
            furthest = std::max(furthest, std::abs(point[axis]));
        }
    }
    return furthest > 0 ? std::ldexp(1.0, std::ilogb(furthest) - 10) : 0;
}

double step_of(const Points& points, size_t frame_count) {
    const double half = half_float_step(points);
    return half > 0 ? half : usual_grid_step(points, frame_count);
}

}  // namespace

void check_quantisation(const Pair& pair, const Samples& samples, const Alignment& alignment, Findings& findings) {
    const double step = step_of(samples.cached, samples.frame_count);
    // A regular mesh lies on a grid by itself.
    if (step == 0 || step_of(samples.skinned, samples.frame_count) > 0) return;
    findings.push_back(make_finding(
        Severity::kWarning, "cache_quantised", pair.names.cache + " was rounded when it was exported",
        fmt::format("Its coordinates come in steps of up to {}, which a model cannot tell from deformation.",
                    millimetres(step * alignment.scale * pair.rig.space.metres_per_unit * 1000)),
        "Export it again as 32-bit floats, without compression and with more decimals."));
}

}  // namespace supple
