#include "runtime/dynamics.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace supple::runtime {
namespace {

// Frame times are rounded, so a pose this near to the end of a step is taken to be on it.
constexpr float kOnStep = 1e-3F;
constexpr float kLongestLapseSeconds = 2;
// Asleep, the modes still creep after a pose that drifts.
constexpr float kCreep = 0.01F;
// Slower is still. It keeps the state clear of denormal numbers, which some engines flush to zero.
constexpr float kLeastSpeed = 1e-3F;
constexpr float kPeak = INT16_MAX;

size_t motion_floats(const Sections& file) { return 1 + 2 * file.modes.size(); }

float* take(float*& from, size_t count) { return std::exchange(from, from + count); }

}  // namespace

size_t state_floats(const Sections& file) {
    if (file.dynamics.empty()) return 0;
    return 2 + std::tuple_size_v<AnchorFrame> + file.gauges.size() + motion_floats(file);
}

size_t work_floats(const Sections& file) {
    return file.dynamics.empty() ? 0 : 2 * signal_count(file) + kTwist + file.gauges.size() + motion_floats(file);
}

float last_step_outside(const float* state) { return state[0]; }

Stepper::Stepper(const supple_model& part, const Kernels& kernels, const Scratch& scratch, float* state)
    : part_(part),
      kernels_(kernels),
      scratch_(scratch),
      signal_count_(signal_count(part.file)),
      change_count_(kTwist + signal_count_),
      mode_count_(part.file.modes.size()),
      place_values_(scratch.values + first_output(part.file) - 2 * mode_count_),
      outside_(take(state, 1)),
      phase_(take(state, 1)),
      anchor_(take(state, std::tuple_size_v<AnchorFrame>)),
      signals_(take(state, signal_count_)),
      changes_(take(state, change_count_)),
      last_changes_(take(state, change_count_)),
      motion_{state, state + 1, state + 1 + mode_count_},
      new_signals_(scratch.motion),
      new_changes_(new_signals_ + signal_count_),
      features_(new_changes_ + change_count_) {
    float* ahead = features_ + part.file.gauges.size();
    ahead_ = {ahead, ahead + 1, ahead + 1 + mode_count_};
}

void Stepper::advance(const supple_pose& pose, const Lapse& lapse) {
    const Sections& file = part_.file;
    const AnchorFrame anchor = read_anchor(file, pose);
    std::copy_n(scratch_.values + 1, file.inputs.size(), new_signals_);
    read_bearings(file.bearings, anchor, pose.curves, new_signals_ + file.inputs.size());

    const float steps = lapse.seconds * file.info[0].steps_per_second;
    if (steps == 0 || lapse.seconds > kLongestLapseSeconds) {
        start(lapse.settle_seconds);
    } else if (lapse.teleports) {
        for (size_t i = 0; i < change_count_; ++i) new_changes_[i] = last_changes_[i] * steps;
        pass(steps);
    } else {
        AnchorFrame last{};
        std::copy_n(anchor_, last.size(), last.begin());
        find_twist(last, anchor, new_changes_);
        for (size_t i = 0; i < signal_count_; ++i) new_changes_[kTwist + i] = new_signals_[i] - signals_[i];
        pass(steps);
    }
    std::ranges::copy(anchor, anchor_);
    std::copy_n(new_signals_, signal_count_, signals_);
}

void Stepper::start(float settle_seconds) {
    const Sections& file = part_.file;
    *outside_ = *phase_ = 0;
    std::fill_n(changes_, change_count_, 0);
    std::fill_n(last_changes_, change_count_, 0);
    for (size_t mode = 0; mode < mode_count_; ++mode) motion_.places[mode] = file.modes[mode].start;
    std::fill_n(motion_.speeds, mode_count_, 0);
    *motion_.idle_steps = 0;
    const float asked = held(settle_seconds, 0, SUPPLE_MOST_SETTLE_SECONDS) * file.info[0].steps_per_second;
    for (uint32_t left = file.dynamics[0].settle_steps + static_cast<uint32_t>(asked); left > 0; --left)
        *outside_ = step(new_signals_, changes_, motion_, motion_);
    std::fill_n(motion_.speeds, mode_count_, 0);
}

// The pose is taken to change evenly over `steps`.
void Stepper::pass(float steps) {
    float left = steps, phase = held(*phase_, 0, 1);
    const auto spend = [&](float part) {
        const float share = part / steps;
        for (size_t i = 0; i < change_count_; ++i)
            changes_[i] = held(changes_[i] + new_changes_[i] * share, -kLargest, kLargest);
        left -= part;
    };
    while (phase + left >= 1 - kOnStep) {
        spend(phase + left <= 1 + kOnStep ? left : 1 - phase);
        const float unspent = left / steps;
        for (size_t i = 0; i < signal_count_; ++i) signals_[i] = new_signals_[i] - new_changes_[kTwist + i] * unspent;
        *outside_ = step(signals_, changes_, motion_, motion_);
        std::copy_n(changes_, change_count_, last_changes_);
        std::fill_n(changes_, change_count_, 0);
        phase = 0;
    }
    *phase_ = phase + left;
    spend(left);
}

// Returns how far its features lie outside their ranges.
float Stepper::step(const float* signals, const float* changes, const Motion& from, const Motion& to) {
    const Sections& file = part_.file;
    list_features({signals, signal_count_}, changes, last_changes_, features_);
    int16_t* values = place_values_ - file.gauges.size();
    float outside = 0, stir = 0;
    for (size_t i = 0; i < file.gauges.size(); ++i) {
        const format::Gauge& gauge = file.gauges[i];
        const float free = (features_[i] - gauge.centre) * gauge.scale, value = held(free, gauge.low, gauge.high);
        if (free != value) outside = std::max(outside, outside_by(free, gauge.low, gauge.high));
        stir = std::max(stir, std::abs(value) * gauge.stir);
        values[i] = nearest_value(value);
    }
    for (size_t mode = 0; mode < mode_count_; ++mode) {
        place_values_[mode] = nearest_value(held(from.places[mode], -kPeak, kPeak));
        place_values_[mode_count_ + mode] =
            nearest_value(held(from.speeds[mode] * file.modes[mode].speed_scale, -kPeak, kPeak));
    }
    kernels_.run_layers[kAlone](part_, {0, file.dynamics[0].step_layers}, &scratch_, nullptr);
    *to.idle_steps = held((*from.idle_steps + 1) * (1 - stir), 0, file.dynamics[0].sleep_steps);
    move_modes(damping_after(*to.idle_steps), from, to);
    return std::min(outside, kLargest);
}

float Stepper::damping_after(float idle_steps) const {
    const format::Dynamics& dynamics = part_.file.dynamics[0];
    if (idle_steps <= dynamics.doze_steps) return 1;
    return std::max(kCreep, (dynamics.sleep_steps - idle_steps) / (dynamics.sleep_steps - dynamics.doze_steps));
}

void Stepper::move_modes(float damping, const Motion& from, const Motion& to) const {
    const std::span<const format::Mode> modes = part_.file.modes;
    const int16_t* corrections = scratch_.values + part_.extents.after_step - mode_count_;
    float sums[2] = {0, 0};
    for (size_t i = 0; i < mode_count_; ++i) {
        const format::Mode& mode = modes[i];
        const float speed =
            mode.carry * from.speeds[i] - mode.pull * from.places[i] + mode.gain * static_cast<float>(corrections[i]);
        const float most = kPeak / mode.speed_scale;
        const float place = held(from.places[i] + held(speed * damping, -most, most), mode.low, mode.high);
        sums[0] += mode.weights[0] * place * place;
        sums[1] += mode.weights[1] * place * place;
        to.speeds[i] = place;
    }
    // Each mode may be within its range while their sum is like nothing seen.
    const float shrink = 1 / std::sqrt(std::max({1.0F, sums[0], sums[1]}));
    for (size_t i = 0; i < mode_count_; ++i) {
        const float place = to.speeds[i] * shrink, speed = place - from.places[i];
        to.speeds[i] = std::abs(speed) >= kLeastSpeed ? speed : 0;
        to.places[i] = std::abs(place) >= kLeastSpeed ? place : 0;
    }
}

// Between two steps, the second is tried with the pose going on as it has since the first. That guess comes true as the
// step ends, so the motion has no jump, and unlike a blend of the last two steps it does not trail behind the bones.
void Stepper::show() {
    const float phase = *phase_;
    const float* next = motion_.places;
    if (phase > kOnStep) {
        for (size_t i = 0; i < change_count_; ++i) new_changes_[i] = changes_[i] / phase;
        for (size_t i = 0; i < signal_count_; ++i) new_signals_[i] += new_changes_[kTwist + i] * (1 - phase);
        step(new_signals_, new_changes_, motion_, ahead_);
        next = ahead_.places;
    }
    for (size_t mode = 0; mode < mode_count_; ++mode) {
        const float place = motion_.places[mode];
        place_values_[mode] = nearest_value(held(place + (next[mode] - place) * phase, -kPeak, kPeak));
    }
    if (!part_.file.guards.empty()) obey_guards();
}

void Stepper::obey_guards() const {
    const size_t layer = part_.file.dynamics[0].step_layers;
    kernels_.run_layers[kAlone](part_, {layer, layer + 1}, &scratch_, nullptr);
    const int16_t* moves = scratch_.values + part_.extents.after_step;
    float share = 1;
    for (const format::Guard& guard : part_.file.guards) {
        float along = 0, square = 0, room = format::kGuardLimit * format::kGuardLimit;
        for (const float mean : guard.mean) {
            const auto move = static_cast<float>(*moves++);
            along += mean * move;
            square += move * move;
            room -= mean * mean;
        }
        if (square + 2 * along > room && square > 0)
            share = held((std::sqrt(along * along + square * std::max(room, 0.0F)) - along) / square, 0, share);
    }
    for (size_t mode = 0; mode < mode_count_ && share < 1; ++mode)
        place_values_[mode] = nearest_value(static_cast<float>(place_values_[mode]) * share);
}

}  // namespace supple::runtime
