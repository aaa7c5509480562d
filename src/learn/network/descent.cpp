#include "learn/network/descent.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "learn/numeric/kernels.h"

namespace supple::learn {
namespace {

constexpr float kWarmUpShare = 0.03F;
constexpr float kSoftError = 3e-3F;
constexpr float kMeanRate = 0.1F;
constexpr float kSquareRate = 0.01F;

Table& table_of(Network& network, size_t index) {
    return index < network.layers.size() ? network.layers[index] : network.output;
}

void begin(Descent& descent, const Lesson& lesson) {
    descent.means = descent.network;
    for (size_t i = 0; i <= descent.network.layers.size(); ++i) table_of(descent.means, i).setZero();
    descent.squares = descent.means;
    descent.order.resize(lesson.training_count);
    std::iota(descent.order.begin(), descent.order.end(), 0);
}

void take_step(Descent& descent, Network& gradient, const Schedule& schedule) {
    const auto steps = static_cast<float>(++descent.step);
    const float done = steps / static_cast<float>(schedule.steps + 1);
    const float rate = schedule.learning_rate * std::min(done / kWarmUpShare, 1 - done);
    const auto settled = [&](float pace) { return 1 - std::pow(1 - pace, steps); };
    const AdamRates rates = {kMeanRate, kSquareRate, rate * std::sqrt(settled(kSquareRate)) / settled(kMeanRate),
                             1 - rate * schedule.weight_decay};
    for (size_t i = 0; i <= gradient.layers.size(); ++i) {
        Table& weights = table_of(descent.network, i);
        kernels().adam_step(weights.data(), table_of(gradient, i).data(), table_of(descent.means, i).data(),
                            table_of(descent.squares, i).data(), weights.size(), rates);
    }
}

// Deals out the training frames in a new order each epoch. `frames` has a column for each, to be read in one go.
void deal(Descent& descent, const Table& frames, Eigen::Ref<Table> inputs, Eigen::Ref<Table> targets) {
    std::vector<Index>& order = descent.order;
    for (Index row = 0; row < inputs.rows(); ++row) {
        const size_t next = static_cast<size_t>(descent.step * inputs.rows() + row) % order.size();
        std::swap(order[next], order[next + descent.random.below(order.size() - next)]);
        inputs.row(row) = frames.col(order[next]).head(inputs.cols());
        targets.row(row) = frames.col(order[next]).tail(targets.cols());
    }
}

float mean_squared_error(const Network& network, const TableView& inputs, Table targets) {
    add_product(network.features(inputs), network.output, -1, targets);
    return targets.squaredNorm() / static_cast<float>(std::max<Index>(1, inputs.rows()));
}

Checkpoint measure(const Network& network, const Lesson& lesson) {
    constexpr Index kMeasuredFrames = 512;
    const Index held = lesson.inputs.rows() - lesson.training_count;
    return {mean_squared_error(network, spread_rows(lesson.inputs, lesson.training_count, kMeasuredFrames),
                               spread_rows(lesson.targets, lesson.training_count, kMeasuredFrames)),
            mean_squared_error(network, lesson.inputs.bottomRows(held), lesson.targets.bottomRows(held))};
}

}  // namespace

void Descent::advance(const Lesson& lesson, const Schedule& schedule) {
    if (curve.empty()) begin(*this, lesson);
    Table frames(lesson.inputs.cols() + lesson.targets.cols(), lesson.training_count);
    frames << lesson.inputs.topRows(frames.cols()).transpose(), lesson.targets.topRows(frames.cols()).transpose();
    Backpropagation batch(network, schedule.batch_size);
    Network gradient = network;
    while (step < schedule.steps * (count_of(curve) + 1) / kCheckpoints) {
        deal(*this, frames, batch.inputs(), batch.targets());
        if (schedule.dropout > 0) batch.drop_units(schedule.dropout, random);
        batch.run(network, kSoftError, gradient);
        take_step(*this, gradient, schedule);
    }
    curve.push_back(measure(network, lesson));
    if (!std::isfinite(curve.back().training)) {
        throw Error("training_diverged", "a network's error grew without bound", "", "Lower --learning-rate.");
    }
    if (schedule.patience > 0) stop_if_stale(schedule, curve, best_checkpoint, network, best);
    if (is_finished()) *this = {std::move(network), random, std::move(curve), step};
}

}  // namespace supple::learn
