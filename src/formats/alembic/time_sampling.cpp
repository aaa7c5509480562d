#include "formats/alembic/time_sampling.h"

#include <algorithm>
#include <cmath>

#include "formats/alembic/bytes.h"
#include "scene/cache.h"

namespace supple::alembic {
namespace {

// Keeps every sum and product of times finite.
constexpr double kLatestSeconds = 1e15;

void check(const TimeSampling& sampling) {
    const std::vector<double>& times = sampling.times;
    const auto is_time = [](double seconds) { return std::abs(seconds) < kLatestSeconds; };
    if (!std::ranges::all_of(times, is_time) || !std::ranges::is_sorted(times)) {
        throw Damage("its times are not numbers in rising order");
    }
    if (!sampling.repeats()) return;
    const double cycle = sampling.seconds_per_cycle;
    if (times.empty() || !is_time(cycle) || cycle <= 0 || times.back() - times.front() > cycle * (1 + 1e-6)) {
        throw Damage("its times do not fit the interval at which they repeat");
    }
}

bool has_step(std::span<const double> seconds, double step) {
    for (size_t index = 0; index < seconds.size(); ++index) {
        if (!same_time(seconds[index], seconds[0] + static_cast<double>(index) * step)) return false;
    }
    return true;
}

double mean_step(std::span<const double> seconds) {
    return (seconds.back() - seconds.front()) / static_cast<double>(seconds.size() - 1);
}

}  // namespace

std::string_view TimeSampling::kind() const {
    if (!repeats()) return "acyclic";
    return times.size() == 1 ? "uniform" : "cyclic";
}

double TimeSampling::seconds_of(size_t sample) const {
    const size_t cycles = sample / times.size();
    return times[sample % times.size()] + static_cast<double>(cycles) * seconds_per_cycle;
}

size_t TimeSampling::nearest(double seconds, size_t count) const {
    size_t low = 0, high = std::max<size_t>(count, 1) - 1;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (seconds - seconds_of(middle) <= seconds_of(middle + 1) - seconds) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

std::vector<TimeSampling> parse_time_samplings(std::string_view bytes) {
    std::vector<TimeSampling> samplings;
    for (ByteReader reader(bytes); reader.remaining() > 0;) {
        reader.take_value<uint32_t>();  // the most samples that any property has
        TimeSampling sampling{reader.take_value<double>(), {}};
        for (auto count = reader.take_value<uint32_t>(); count > 0; --count) {
            sampling.times.push_back(reader.take_value<double>());
        }
        check(sampling);
        samplings.push_back(std::move(sampling));
    }
    if (samplings.empty()) samplings.emplace_back();
    return samplings;
}

std::string serialize(const TimeSampling& sampling) {
    std::string bytes(bytes_of(sampling.seconds_per_cycle));
    return bytes.append(bytes_of(static_cast<uint32_t>(sampling.times.size()))).append(bytes_of_all(sampling.times));
}

TimeSampling sampling_through(std::span<const double> seconds, double frames_per_second) {
    if (has_step(seconds, 1 / frames_per_second)) return {1 / frames_per_second, {seconds.front()}};
    if (has_step(seconds, mean_step(seconds))) return {mean_step(seconds), {seconds.front()}};
    return {TimeSampling::kNeverRepeats, {seconds.begin(), seconds.end()}};
}

double frame_rate_of(const TimeSampling& sampling, size_t count) {
    double step = sampling.seconds_per_cycle;
    if (!sampling.repeats()) {
        const auto seconds = std::span(sampling.times).first(count);
        if (count < 2 || mean_step(seconds) <= 0 || !has_step(seconds, mean_step(seconds))) return 0;
        step = mean_step(seconds);
    }
    const double rate = 1 / step, whole = std::round(rate);
    if (rate < 1e-3 || rate > 1e5) return 0;
    return std::abs(rate - whole) < 1e-4 * rate ? whole : rate;
}

}  // namespace supple::alembic
