#pragma once

#include <functional>

#include "measure/diagnosis/controls.h"
#include "supple/supple.h"

namespace supple::diagnosis {

// Fills in a model's deltas for a pose. Must be safe from several threads.
using DeltaSource = std::function<void(const Pose&, std::span<Point>)>;

// Finds what a model reads, and where, by playing it with one control moved. It knows nothing of the model's kind.
class Probe {
public:
    // Starts from the rest pose and from a few of `poses`. The controls must outlive it.
    Probe(const Controls& controls, DeltaSource deltas, supple_stage stage, std::span<const Pose> poses);

    const Controls& controls() const { return *controls_; }
    // The furthest that the model moves each vertex, beyond skinning, as the control goes through its range in the
    // poses. Safe from several threads.
    std::vector<float> response_mm(size_t control) const;

private:
    // Raises each of `squares` to that of the vertex's movement from a base to `pose`.
    void widen(size_t base, const Pose& pose, std::span<float> squares) const;

    const Controls* controls_;
    DeltaSource deltas_;
    supple_stage stage_;
    std::vector<Pose> donors_, bases_;
    std::vector<std::vector<Point>> base_deltas_;
};

}  // namespace supple::diagnosis
