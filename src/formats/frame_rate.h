#pragma once

#include <span>

namespace supple {

// The whole or NTSC rate whose step is within the tolerance of this one; failing that, the step's own rate.
double rate_of_step(double step_seconds, double tolerance_seconds);

// The rate of times that are evenly spaced but for rounding to single precision, or else 0.
double rate_of_even_times(std::span<const double> seconds);

// The time of the frame that `seconds` was rounded from, or `seconds` if it lies between frames.
double unrounded(double seconds, double frames_per_second);

}  // namespace supple
