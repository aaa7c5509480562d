#include "learn/driver/descent.h"

#include <algorithm>
#include <numeric>

#include "learn/numeric/kernels.h"

namespace supple::learn {
namespace {

constexpr Index kBatchSize = 128;
constexpr float kLearningRate = 0.02F;
constexpr float kWeightDecay = 0.05F;
constexpr float kWarmUpShare = 0.03F;
constexpr float kSoftError = 3e-3F;
constexpr float kMeanRate = 0.1F;
constexpr float kSquareRate = 0.01F;

// AdamW.
class Optimiser {
public:
    explicit Optimiser(const Network& network) {
        for (const Table& layer : network.layers) means_.emplace_back(Table::Zero(layer.rows(), layer.cols()));
        means_.emplace_back(Table::Zero(network.output.rows(), network.output.cols()));
        squares_ = means_;
    }

    void step(Network& network, const Network& gradient, float rate) {
        ++steps_;
        const auto settled = [&](float pace) { return 1 - std::pow(1 - pace, steps_); };
        const AdamRates rates = {kMeanRate, kSquareRate, rate * std::sqrt(settled(kSquareRate)) / settled(kMeanRate),
                                 1 - rate * kWeightDecay};
        for (size_t i = 0; i < means_.size(); ++i) {
            Table& weights = i < network.layers.size() ? network.layers[i] : network.output;
            const Table& slopes = i < network.layers.size() ? gradient.layers[i] : gradient.output;
            kernels().adam_step(weights.data(), slopes.data(), means_[i].data(), squares_[i].data(), weights.size(),
                                rates);
        }
    }

private:
    std::vector<Table> means_, squares_;
    float steps_ = 0;
};

// Deals out the training frames in a new order each epoch.
class Batches {
public:
    Batches(const Lesson& lesson, Random& random)
        : frames_(lesson.inputs.cols() + lesson.targets.cols(), lesson.training_count),
          order_(lesson.training_count),
          random_(random) {
        frames_ << lesson.inputs.topRows(frames_.cols()).transpose(),
            lesson.targets.topRows(frames_.cols()).transpose();
        std::iota(order_.begin(), order_.end(), 0);
    }

    void deal(Eigen::Ref<Table> inputs, Eigen::Ref<Table> targets) {
        for (Index row = 0; row < inputs.rows(); ++row, next_ = (next_ + 1) % order_.size()) {
            std::swap(order_[next_], order_[next_ + random_.below(order_.size() - next_)]);
            inputs.row(row) = frames_.col(order_[next_]).head(inputs.cols());
            targets.row(row) = frames_.col(order_[next_]).tail(targets.cols());
        }
    }

private:
    Table frames_;  // a column each, to be read in one go
    std::vector<Index> order_;
    size_t next_ = 0;
    Random& random_;
};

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

std::vector<Checkpoint> descend(Network& network, const Lesson& lesson, int steps, int checkpoints, Random& random) {
    Backpropagation batch(network, kBatchSize);
    Batches batches(lesson, random);
    Optimiser optimiser(network);
    Network gradient = network;
    std::vector<Checkpoint> curve;
    for (int step = 1; step <= steps; ++step) {
        batches.deal(batch.inputs(), batch.targets());
        batch.run(network, kSoftError, gradient);
        const float done = static_cast<float>(step) / static_cast<float>(steps + 1);
        optimiser.step(network, gradient, kLearningRate * std::min(done / kWarmUpShare, 1 - done));
        while (count_of(curve) < step * checkpoints / steps) curve.push_back(measure(network, lesson));
    }
    return curve;
}

}  // namespace supple::learn
