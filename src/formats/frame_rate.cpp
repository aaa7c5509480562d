#include "formats/frame_rate.h"

#include <algorithm>
#include <cmath>

#include "scene/cache.h"

namespace supple {

double rate_of_step(double step_seconds, double tolerance_seconds) {
    for (const double slowdown : {1.0, 1.001}) {
        const double rate = std::round(slowdown / step_seconds) / slowdown;
        if (rate > 0 && std::abs(1 / rate - step_seconds) <= tolerance_seconds) return rate;
    }
    return 1 / step_seconds;
}

double rate_of_even_times(std::span<const double> seconds) {
    if (seconds.size() < 2 || seconds.back() <= seconds.front()) return 0;
    const auto steps = static_cast<double>(seconds.size() - 1);
    const double step = (seconds.back() - seconds.front()) / steps;
    const double rounding = 2e-6 + 2e-7 * std::max(std::abs(seconds.front()), std::abs(seconds.back()));
    for (size_t frame = 0; frame < seconds.size(); ++frame)
        if (std::abs(seconds[frame] - seconds.front() - step * static_cast<double>(frame)) > rounding) return 0;
    return rate_of_step(step, rounding / steps);
}

double unrounded(double seconds, double frames_per_second) {
    const double whole = std::round(seconds * frames_per_second) / frames_per_second;
    return same_time(seconds, whole) ? whole : seconds;
}

}  // namespace supple
