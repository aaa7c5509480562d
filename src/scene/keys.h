#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace supple {

enum class Interpolation : uint8_t { kLinear, kCubic, kHold, kHoldNext };

// From one key to the next. Slopes are in value a second; a weight is its handle's share of the segment's duration.
struct Segment {
    static constexpr float kUnweighted = 1.0F / 3;

    Interpolation interpolation = Interpolation::kLinear;
    float start_slope = 0, end_slope = 0;
    float start_weight = kUnweighted, end_weight = kUnweighted;
};

// What happens beyond the first or last key.
struct Extrapolation {
    enum class Kind : uint8_t { kHold, kKeepSlope, kRepeat, kRepeatWithOffset, kMirror };

    Kind kind = Kind::kHold;
    int repetitions = -1;  // negative: for ever
};

// One number over time.
struct Keys {
    // Never falling. Shared, as the curves of a baked take all have the same. Ignored, and may be null, with one value.
    std::shared_ptr<const std::vector<double>> seconds;
    std::vector<float> values;
    std::vector<Segment> segments;  // one fewer than values, or empty when all are linear
    Extrapolation before, after;
};

// `keys` must have a value. A time within 10 microseconds of a key is that key's, as files round their times.
double value_at(const Keys& keys, double seconds);

}  // namespace supple
