#include "scene/keys.h"

#include <algorithm>
#include <cmath>

namespace supple {
namespace {

constexpr double kSnapSeconds = 1e-5;

double bezier(double first, double second, double third, double fourth, double at) {
    const double rest = 1 - at;
    return rest * rest * (rest * first + 3 * at * second) + at * at * (3 * rest * third + at * fourth);
}

// With weights, time is a Bezier curve too. It never falls while they are within 0 and 1, so bisection is safe.
double bezier_parameter(const Segment& segment, double share) {
    if (segment.start_weight == Segment::kUnweighted && segment.end_weight == Segment::kUnweighted) return share;
    double low = 0, high = 1;
    for (int step = 0; step < 32; ++step) {
        const double middle = (low + high) / 2;
        (bezier(0, segment.start_weight, 1 - segment.end_weight, 1, middle) < share ? low : high) = middle;
    }
    return (low + high) / 2;
}

// The last key at or before a time within the keys. Baked keys are evenly spaced, so the first guess is usually right.
size_t key_before(const std::vector<double>& times, double seconds) {
    const double share = (seconds - times.front()) / (times.back() - times.front());
    const auto guess = static_cast<size_t>(share * static_cast<double>(times.size() - 1));
    if (guess + 1 < times.size() && times[guess] <= seconds && seconds < times[guess + 1]) return guess;
    return static_cast<size_t>(std::ranges::upper_bound(times, seconds) - times.begin()) - 1;
}

double interpolate(const Keys& keys, double seconds) {
    const std::vector<double>& times = *keys.seconds;
    if (seconds + kSnapSeconds >= times.back()) return keys.values.back();
    if (!(seconds > times.front())) return keys.values.front();
    const size_t key = key_before(times, seconds + kSnapSeconds);
    const double from = keys.values[key], to = keys.values[key + 1];
    if (seconds <= times[key] + kSnapSeconds) return from;

    const double duration = times[key + 1] - times[key], share = (seconds - times[key]) / duration;
    const Segment segment = keys.segments.empty() ? Segment() : keys.segments[key];
    switch (segment.interpolation) {
        case Interpolation::kHold:
            return from;
        case Interpolation::kHoldNext:
            return to;
        case Interpolation::kCubic:
            return bezier(from, from + duration * segment.start_weight * segment.start_slope,
                          to - duration * segment.end_weight * segment.end_slope, to, bezier_parameter(segment, share));
        case Interpolation::kLinear:
            break;
    }
    return from + (to - from) * share;
}

double slope_at_end(const Keys& keys, bool last) {
    const size_t key = last ? keys.values.size() - 2 : 0;
    const Segment segment = keys.segments.empty() ? Segment() : keys.segments[key];
    if (segment.interpolation == Interpolation::kCubic) return last ? segment.end_slope : segment.start_slope;
    const double duration = (*keys.seconds)[key + 1] - (*keys.seconds)[key];
    if (segment.interpolation != Interpolation::kLinear || duration <= 0) return 0;
    return (keys.values[key + 1] - keys.values[key]) / duration;
}

double extrapolate(const Keys& keys, const Extrapolation& rule, double seconds) {
    using Kind = Extrapolation::Kind;
    const double first = keys.seconds->front(), last = keys.seconds->back(), period = last - first;
    const bool after = seconds > last;
    const double edge = after ? keys.values.back() : keys.values.front();
    if (rule.kind == Kind::kHold || period <= 0) return edge;
    if (rule.kind == Kind::kKeepSlope) return edge + slope_at_end(keys, after) * (seconds - (after ? last : first));

    double cycle = std::floor((seconds - first) / period);
    if (rule.repetitions >= 0) cycle = std::clamp<double>(cycle, -rule.repetitions, rule.repetitions);
    double within = std::clamp(seconds - first - cycle * period, 0.0, period);
    if (rule.kind == Kind::kMirror && std::fmod(cycle, 2) != 0) within = period - within;
    const double offset = rule.kind == Kind::kRepeatWithOffset ? cycle * (keys.values.back() - keys.values.front()) : 0;
    return interpolate(keys, first + within) + offset;
}

}  // namespace

double value_at(const Keys& keys, double seconds) {
    if (keys.values.size() == 1) return keys.values.front();
    if (seconds < keys.seconds->front() - kSnapSeconds) return extrapolate(keys, keys.before, seconds);
    if (seconds > keys.seconds->back() + kSnapSeconds) return extrapolate(keys, keys.after, seconds);
    return interpolate(keys, seconds);
}

}  // namespace supple
