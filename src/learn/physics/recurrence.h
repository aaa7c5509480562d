#pragma once

#include <span>
#include <vector>

#include "base/archive.h"
#include "learn/numeric/table.h"
#include "scene/frame_range.h"

// Here a table has a column for each frame, so that one step of many rollouts is one product.
namespace supple::learn {

// What a physics model learns from.
struct Trajectories {
    Table inputs, places;
    Column speeds;  // of the vertices, and so more than the modes hold
    std::vector<FrameRange> training, validation;
};
SUPPLE_FIELDS(Trajectories, inputs, places, speeds, training, validation)

// One step of the modes, as format::Mode has it. The correction is a network like Network, whose features are a one,
// the inputs, the places and the speeds times their gains, and then the units.
struct Recurrence {
    Column carry, pull, gain, lows, highs;
    Column place_gains, speed_gains;
    // For each layer, a row for each gate and then for each gated value. Last, a row for each mode.
    std::vector<Table> weights;

    Index mode_count() const { return carry.size(); }
    Index layer_count() const { return count_of(weights) - 1; }
    Index feature_count() const { return weights.back().cols(); }
    // The row of the first place among the features.
    Index first_place() const { return weights[0].cols() - 2 * mode_count(); }
};
SUPPLE_FIELDS(Recurrence, carry, pull, gain, lows, highs, place_gains, speed_gains, weights)

// The damped swing of each mode by least squares, and a network that does not yet correct it.
Recurrence fit_linear_step(const Trajectories& motion, std::span<const Index> widths, Random& random);

// One whose correction is the mean of theirs. They differ in their weights alone.
Recurrence average(std::span<const Recurrence> nets);

// Where some rollouts stand.
struct Rollouts {
    Table places, speeds;
    std::vector<Index> frames;  // the last that each has played
};
SUPPLE_FIELDS(Rollouts, places, speeds, frames)

// What each error of a frame counts for. Each is a length, so that a few wild frames do not take over.
struct LossWeights {
    float place = 0, speed = 0;
    float pace = 0;  // the difference between the lengths of the speeds: without it, what is unsure is damped
};

// The buffers for some steps of some rollouts, and backpropagation through them.
class Unrolled {
public:
    Unrolled(const Recurrence& net, Index rollouts, Index steps);

    // Moves each rollout on by all the steps. A frame past the motion's end stands for its last.
    // `noise` is added to the network's features; it is empty, or has a column for each step of each rollout.
    void forward(const Recurrence& net, const Trajectories& motion, const TableView& noise, Rollouts& rollouts);
    // Returns the mean loss of the last `forward`, and leaves its slopes in `gradient`, shaped as the weights are.
    float backward(const Recurrence& net, const Trajectories& motion, const LossWeights& weights,
                   std::vector<Table>& gradient);

    // These have a column for each rollout of the first step, then for each of the second, and so on.
    const Table& features() const { return features_; }
    const Table& places() const { return places_; }

private:
    float add_loss(const Trajectories& motion, const LossWeights& weights, Index column, Index rollout);

    Index rollouts_, steps_;
    std::vector<Index> frames_;
    Table features_, places_, speeds_;
    std::vector<Table> sums_;  // one for each of the weights; `backward` replaces them by their slopes
    Table place_slopes_, speed_slopes_, feature_slopes_;
};

}  // namespace supple::learn
