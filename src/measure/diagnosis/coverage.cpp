#include "measure/diagnosis/coverage.h"

#include <Eigen/Core>

#include "dataset/statistics.h"

namespace supple::diagnosis {
namespace {

using Eigen::Index;
using Table = Eigen::MatrixXf;

constexpr float kStill = 1e-3F;
constexpr size_t kSameMomentFrames = 8, kSpacingSamples = 200;
// A new pose is further than this many usual spacings, and than about 2 degrees.
constexpr double kUsualShare = 0.9, kSpacings = 2, kLeastDistance = 0.04;

// A row for each trained pose and then each other, and a column for each number that moves.
Table moving_numbers(const Readings& trained, const Readings& others, std::span<const size_t> controls) {
    Table table(std::ssize(trained[0]) + std::ssize(others[0]), 0);
    Eigen::VectorXf values(table.rows());
    for (const size_t control : controls) {
        for (size_t number = 0; number < std::tuple_size_v<Reading>; ++number) {
            Index row = 0;
            for (const Readings* readings : {&trained, &others}) {
                for (const Reading& reading : (*readings)[control]) values[row++] = reading[number];
            }
            if (values.maxCoeff() - values.minCoeff() <= kStill) continue;
            table.conservativeResize(Eigen::NoChange, table.cols() + 1);
            table.col(table.cols() - 1) = values;
        }
    }
    return table;
}

// From one row to each of the first `count`.
void squared_distances(const Table& table, Index from, Index count, Eigen::ArrayXf& out) {
    out.setZero(count);
    for (Index column = 0; column < table.cols(); ++column) {
        out += (table.col(column).head(count).array() - table(from, column)).square();
    }
}

}  // namespace

TrainedPoses::TrainedPoses(const Controls& controls, const TrainingRecord& record, const Readings& readings)
    : controls_(&controls),
      readings_(&readings),
      trained_(controls.read(record.poses)),
      same_moment_(std::min<size_t>(kSameMomentFrames * record.poses.size() / record.training_frames,
                                    record.poses.size() / 100)) {}

std::vector<std::optional<size_t>> TrainedPoses::nearest_if_new(std::span<const size_t> controls) const {
    const Table table = moving_numbers(trained_, *readings_, controls);
    const size_t count = trained_[0].size();
    Eigen::ArrayXf squares;
    std::vector<double> spacings;
    for (const size_t pose : spread(count, kSpacingSamples)) {
        squared_distances(table, static_cast<Index>(pose), static_cast<Index>(count), squares);
        const size_t first = pose - std::min(pose, same_moment_), last = std::min(pose + same_moment_, count - 1);
        squares.segment(static_cast<Index>(first), static_cast<Index>(last - first + 1)) =
            std::numeric_limits<float>::max();
        spacings.push_back(std::sqrt(squares.minCoeff()));
    }
    const double limit = std::max(kLeastDistance, kSpacings * quantile(spacings, kUsualShare));
    std::vector<std::optional<size_t>> nearest((*readings_)[0].size());
    for (size_t pose = 0; pose < nearest.size(); ++pose) {
        squared_distances(table, static_cast<Index>(count + pose), static_cast<Index>(count), squares);
        if (std::sqrt(squares.minCoeff()) <= limit) continue;
        squares.minCoeff(&nearest[pose].emplace());
    }
    return nearest;
}

std::vector<Excess> TrainedPoses::excesses(size_t control) const {
    const std::vector<std::optional<size_t>> nearest = nearest_if_new({&control, 1});
    std::vector<Excess> excesses(nearest.size());
    for (size_t pose = 0; pose < nearest.size(); ++pose) {
        const std::optional<size_t>& trained = nearest[pose];
        if (!trained) continue;
        const Reading &from = trained_[control][*trained], &to = (*readings_)[control][pose];
        excesses[pose] = {distance(from, to),
                          controls_->describe_change(control, from, to) + " from any training pose"};
    }
    return excesses;
}

std::vector<bool> TrainedPoses::new_combinations(std::span<const size_t> controls) const {
    std::vector<bool> is_new;
    for (const std::optional<size_t>& nearest : nearest_if_new(controls)) is_new.push_back(nearest.has_value());
    return is_new;
}

}  // namespace supple::diagnosis
