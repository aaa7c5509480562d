#include "learn/physics/recurrence.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "learn/numeric/kernels.h"

namespace supple::learn {
namespace {

constexpr float kMargin = 0.1F;
// An output of 1 changes a mode's speed by this share of its usual one.
constexpr float kCorrectionShare = 0.3F;
// Losses are smooth below this share of a typical error.
constexpr float kSoft = 0.02F;

// For each mode, means over the steps of its place and speed before, and of its speed after.
struct Moments {
    Eigen::ArrayXd place_place, place_speed, speed_speed, place_next, speed_next;
};

Moments find_moments(const Trajectories& motion) {
    const Eigen::ArrayXd zero = Eigen::ArrayXd::Zero(motion.places.rows());
    Moments sums = {zero, zero, zero, zero, zero};
    double share = 0;
    for (const FrameRange& stretch : motion.training) share += static_cast<double>(stretch.count() - 2);
    share = 1 / share;
    Eigen::ArrayXd place, speed, next;
    for (const FrameRange& stretch : motion.training) {
        for (auto frame = static_cast<Index>(stretch.first) + 1; frame < static_cast<Index>(stretch.last); ++frame) {
            place = motion.places.col(frame).cast<double>();
            speed = place - motion.places.col(frame - 1).cast<double>().array();
            next = motion.places.col(frame + 1).cast<double>().array() - place;
            sums.place_place += share * place * place;
            sums.place_speed += share * place * speed;
            sums.speed_speed += share * speed * speed;
            sums.place_next += share * place * next;
            sums.speed_next += share * speed * next;
        }
    }
    return sums;
}

// Halfway between each mode's own size and the largest: weak modes are heard, but less.
Column gains_for(const Column& spreads) { return (spreads.array() * spreads.maxCoeff()).rsqrt(); }

// Adds the slope of a soft length, and returns that.
template <class Error, class Slopes>
float add_length(const Error& error, float weight, Slopes&& slopes) {
    const float length = std::sqrt(weight * weight * error.squaredNorm() + kSoft * kSoft);
    slopes += error * (weight * weight / length);
    return length;
}

}  // namespace

Recurrence fit_linear_step(const Trajectories& motion, std::span<const Index> widths, Random& random) {
    const Moments m = find_moments(motion);
    const Eigen::ArrayXd volume = (m.place_place * m.speed_speed - m.place_speed.square()).max(1e-60);
    const Column places = m.place_place.sqrt().cast<float>(), speeds = m.speed_speed.sqrt().cast<float>();
    const float faint = 1e-4F * speeds.maxCoeff();
    Recurrence net;
    // Within these limits, each mode dies down by itself.
    net.carry = ((m.speed_next * m.place_place - m.place_next * m.place_speed) / volume).max(0).min(0.95).cast<float>();
    net.pull =
        ((m.speed_next * m.place_speed - m.place_next * m.speed_speed) / volume).max(0.01).min(1.5).cast<float>();
    net.gain = speeds.cwiseMax(faint) * kCorrectionShare;
    net.place_gains = gains_for(places.cwiseMax(faint));
    net.speed_gains = gains_for(speeds.cwiseMax(faint));
    net.lows = net.highs = Column::Zero(places.size());
    for (const FrameRange& stretch : motion.training) {
        const auto seen =
            motion.places.middleCols(static_cast<Index>(stretch.first), static_cast<Index>(stretch.count()));
        net.lows = net.lows.cwiseMin((1 + kMargin) * seen.rowwise().minCoeff());
        net.highs = net.highs.cwiseMax((1 + kMargin) * seen.rowwise().maxCoeff());
    }
    Index features = 1 + motion.inputs.rows() + 2 * places.size();
    for (const Index width : widths) {
        net.weights.emplace_back(random_table(2 * width, features, random) / std::sqrt(static_cast<float>(features)));
        features += width;
    }
    net.weights.emplace_back(Table::Zero(places.size(), features));
    return net;
}

Recurrence average(std::span<const Recurrence> nets) {
    Recurrence all = nets[0];
    const Index count = count_of(nets), shared = all.weights[0].cols();
    for (Index layer = 0; layer <= all.layer_count(); ++layer) {
        const bool is_last = layer == all.layer_count();
        const Index rows = nets[0].weights[layer].rows(), width = rows / 2;
        Table& joined = all.weights[layer];
        joined.setZero(is_last ? rows : count * rows, shared + count * (joined.cols() - shared));
        for (Index member = 0; member < count; ++member) {
            std::vector<Index> own_rows(rows), own_columns(shared);
            for (Index row = 0; row < rows; ++row)
                own_rows[row] = is_last ? row : (row / width * count + member) * width + row % width;
            std::iota(own_columns.begin(), own_columns.end(), 0);
            for (Index before = 0, first = shared; before < layer; ++before) {
                const Index units = nets[0].weights[before].rows() / 2;
                for (Index unit = 0; unit < units; ++unit) own_columns.push_back(first + member * units + unit);
                first += count * units;
            }
            joined(own_rows, own_columns) += nets[member].weights[layer] / static_cast<float>(is_last ? count : 1);
        }
    }
    return all;
}

Unrolled::Unrolled(const Recurrence& net, Index rollouts, Index steps)
    : rollouts_(rollouts),
      steps_(steps),
      frames_(rollouts * steps),
      features_(net.feature_count(), rollouts * steps),
      places_(net.mode_count(), rollouts * steps),
      speeds_(net.mode_count(), rollouts * steps),
      place_slopes_(net.mode_count(), rollouts),
      speed_slopes_(net.mode_count(), rollouts),
      feature_slopes_(net.feature_count() - net.first_place(), rollouts) {
    for (const Table& weights : net.weights) sums_.emplace_back(weights.rows(), rollouts * steps);
}

void Unrolled::forward(const Recurrence& net, const Trajectories& motion, const TableView& noise, Rollouts& rollouts) {
    const Index modes = net.mode_count(), first_place = net.first_place();
    for (Index step = 0; step < steps_; ++step) {
        const Index first = step * rollouts_;
        auto features = features_.middleCols(first, rollouts_);
        for (Index rollout = 0; rollout < rollouts_; ++rollout) {
            const Index frame = frames_[first + rollout] =
                std::min(++rollouts.frames[rollout], motion.inputs.cols() - 1);
            features(0, rollout) = 1;
            features.col(rollout).segment(1, first_place - 1) = motion.inputs.col(frame);
        }
        features.middleRows(first_place, modes) = net.place_gains.asDiagonal() * rollouts.places;
        features.middleRows(first_place + modes, modes) = net.speed_gains.asDiagonal() * rollouts.speeds;
        if (noise.size() > 0) features.topRows(noise.rows()) += noise.middleCols(first, rollouts_);
        for (Index layer = 0; layer <= net.layer_count(); ++layer) {
            const Index known = net.weights[layer].cols(), width = net.weights[layer].rows() / 2;
            auto sums = sums_[layer].middleCols(first, rollouts_);
            add_product(net.weights[layer], features.topRows(known), 0, sums);
            for (Index rollout = 0; rollout < rollouts_ && layer < net.layer_count(); ++rollout)
                kernels().gate_forward(&sums(0, rollout), &sums(width, rollout), &features(known, rollout), width);
        }
        for (Index rollout = 0; rollout < rollouts_; ++rollout) {
            auto place = rollouts.places.col(rollout).array(), speed = rollouts.speeds.col(rollout).array();
            auto next = places_.col(first + rollout).array();
            next = (place + net.carry.array() * speed - net.pull.array() * place +
                    net.gain.array() * sums_.back().col(first + rollout).array())
                       .max(net.lows.array())
                       .min(net.highs.array());
            speeds_.col(first + rollout) = speed = next - place;
            place = next;
        }
    }
}

float Unrolled::add_loss(const Trajectories& motion, const LossWeights& weights, Index column, Index rollout) {
    const Index frame = frames_[column];
    const auto truth = motion.places.col(frame), speed = std::as_const(speeds_).col(column);
    const float loss =
        add_length(places_.col(column) - truth, weights.place, place_slopes_.col(rollout)) +
        add_length(speed - (truth - motion.places.col(frame - 1)), weights.speed, speed_slopes_.col(rollout));
    const float pace = std::sqrt(speed.squaredNorm() + 1e-12F), miss = weights.pace * (pace - motion.speeds[frame]);
    const float length = std::sqrt(miss * miss + kSoft * kSoft);
    speed_slopes_.col(rollout) += speed * (weights.pace * miss / (length * pace));
    return loss + length;
}

float Unrolled::backward(const Recurrence& net, const Trajectories& motion, const LossWeights& weights,
                         std::vector<Table>& gradient) {
    const Index modes = net.mode_count(), first_place = net.first_place();
    // Slopes go back to all features but the inputs.
    std::vector<Table> backwards;
    for (const Table& each : net.weights) backwards.emplace_back(each.rightCols(each.cols() - first_place).transpose());
    place_slopes_.setZero();
    speed_slopes_.setZero();
    double loss = 0;
    for (Index first = (steps_ - 1) * rollouts_; first >= 0; first -= rollouts_) {
        for (Index rollout = 0; rollout < rollouts_; ++rollout) {
            loss += add_loss(motion, weights, first + rollout, rollout);
            auto of_place = place_slopes_.col(rollout).array(), of_speed = speed_slopes_.col(rollout).array();
            auto of_move = sums_.back().col(first + rollout).array();
            const auto place = places_.col(first + rollout).array();
            of_move = (place > net.lows.array() && place < net.highs.array()).select(of_place + of_speed, 0);
            of_place = of_move * (1 - net.pull.array()) - of_speed;
            of_speed = of_move * net.carry.array();
            of_move *= net.gain.array();
        }
        for (Index layer = net.layer_count(); layer >= 0; --layer) {
            const Index known = backwards[layer].rows(), width = net.weights[layer].rows() / 2;
            auto sums = sums_[layer].middleCols(first, rollouts_);
            for (Index rollout = 0; rollout < rollouts_ && layer < net.layer_count(); ++rollout)
                kernels().gate_backward(&sums(0, rollout), &sums(width, rollout), &feature_slopes_(known, rollout),
                                        width);
            add_product(backwards[layer], sums, layer < net.layer_count() ? 1 : 0, feature_slopes_.topRows(known));
        }
        place_slopes_ += net.place_gains.asDiagonal() * feature_slopes_.topRows(modes);
        speed_slopes_ += net.speed_gains.asDiagonal() * feature_slopes_.middleRows(modes, modes);
    }
    const float share = 1 / static_cast<float>(features_.cols());
    gradient.resize(net.weights.size());
    for (size_t layer = 0; layer < gradient.size(); ++layer) {
        gradient[layer].resizeLike(net.weights[layer]);
        add_product_transposed(sums_[layer], features_.topRows(net.weights[layer].cols()), 0, gradient[layer]);
        gradient[layer] *= share;
    }
    return static_cast<float>(loss) * share;
}

}  // namespace supple::learn
