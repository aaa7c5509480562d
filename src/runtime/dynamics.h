#pragma once

#include "runtime/kernels.h"
#include "runtime/senses.h"

// Steps a part's modes at its own rate. All of it is plain arithmetic in a fixed order, so every processor agrees.
namespace supple::runtime {

// What lies between two poses.
struct Lapse {
    float seconds;  // 0 is a cut
    bool teleports;
    float settle_seconds;
};

inline bool has_state(const supple_model& part) { return !part.file.dynamics.empty() || part.extents.faded > 0; }

// What an instance keeps for the part, and what it needs of Scratch::motion. Both are 0 without dynamics.
size_t state_floats(const Sections& file);
size_t work_floats(const Sections& file);

// These two are as supple_outside_training has it. An input that never moved still has some width.
inline float outside_by(float value, float low, float high) {
    return std::max(low - value, value - high) / std::max((high - low) / 2, format::kLeastHalfRange);
}
float last_step_outside(const float* state);

// `number` is within the range of a value.
inline int16_t nearest_value(float number) {
    return static_cast<int16_t>(static_cast<int32_t>(number + 32768.5F) - 32768);
}

// A view of one part's state, for one pose. The part's inputs must be among the scratch values.
class Stepper {
public:
    Stepper(const supple_model& part, const Kernels& kernels, const Scratch& scratch, float* state);

    // Takes all steps that end by this pose, which has passed can_sense.
    void advance(const supple_pose& pose, const Lapse& lapse);
    // Leaves the places at this pose among the scratch values, for the later layers to decode.
    void show();

private:
    // The modes, and how long nothing has stirred them.
    struct Motion {
        float *idle_steps, *places, *speeds;
    };

    void start(float settle_seconds);
    void pass(float steps);
    float step(const float* signals, const float* changes, const Motion& from, const Motion& to);
    void move_modes(float damping, const Motion& from, const Motion& to) const;
    void obey_guards() const;
    float damping_after(float idle_steps) const;

    const supple_model& part_;
    const Kernels& kernels_;
    const Scratch& scratch_;
    const size_t signal_count_, change_count_, mode_count_;
    int16_t* const place_values_;

    // In the state.
    float *outside_, *phase_;         // the second is the share of a step since the last
    float *anchor_, *signals_;        // at the last pose
    float *changes_, *last_changes_;  // since the last step, and over it
    Motion motion_{};

    // In the scratch.
    float *new_signals_, *new_changes_;  // at this pose, and since the last
    float* features_;
    Motion ahead_{};
};

}  // namespace supple::runtime
