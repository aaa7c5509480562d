#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace supple::alembic {

// When a property's samples are: `times`, repeated every `seconds_per_cycle`. The default is one a second from zero.
struct TimeSampling {
    static constexpr double kNeverRepeats = std::numeric_limits<double>::max() / 32;

    double seconds_per_cycle = 1;
    std::vector<double> times{0};

    bool repeats() const { return seconds_per_cycle != kNeverRepeats; }
    // "uniform", "cyclic" or "acyclic".
    std::string_view kind() const;
    double seconds_of(size_t sample) const;
    // Of the first `count` samples, the earlier on a tie.
    size_t nearest(double seconds, size_t count) const;
};

// The archive's table. Throws Damage.
std::vector<TimeSampling> parse_time_samplings(std::string_view bytes);
// One entry of that table, without the count of samples that starts it.
std::string serialize(const TimeSampling& sampling);

// Uniform if the rising `seconds` are evenly spaced, and a list of them otherwise.
TimeSampling sampling_through(std::span<const double> seconds, double frames_per_second);

// The rate at which the first `count` samples fall on consecutive frames, or 0.
double frame_rate_of(const TimeSampling& sampling, size_t count);

}  // namespace supple::alembic
