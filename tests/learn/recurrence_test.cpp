#include "learn/physics/recurrence.h"

#include <gtest/gtest.h>

namespace supple::testing {
namespace {

using namespace learn;

TEST(Recurrence, TheLinearStepFindsEachModesSwing) {
    Random random(1, 0);
    Trajectories motion = {Table::Zero(1, 4000), Table::Zero(2, 4000), Column::Ones(4000), {{0, 1999}, {2000, 3999}}};
    const Eigen::Array2f carry(0.9F, 0.6F), pull(0.05F, 0.4F);
    Eigen::Array2f place(0, 0), speed(0, 0);
    for (Index frame = 0; frame < 4000; ++frame) {
        // A cut, which must not count as a step.
        if (frame == 2000) place = {30, -30};
        speed = carry * speed - pull * place + Eigen::Array2f(random.centred(), random.centred());
        motion.places.col(frame) = place += speed;
    }
    const Recurrence net = fit_linear_step(motion, {}, random);
    EXPECT_LT((net.carry.array() - carry).abs().maxCoeff(), 0.03F);
    EXPECT_LT((net.pull.array() - pull).abs().maxCoeff(), 0.02F);
}

TEST(Recurrence, AnAverageStepsAsTheMeanOfItsMembers) {
    Random random(3, 0);
    const Trajectories motion = {random_table(3, 40, random), random_table(5, 40, random), Column::Ones(40), {{0, 39}}};
    const Rollouts start = {0.1F * random_table(5, 2, random), 0.1F * random_table(5, 2, random), {0, 11}};
    const auto step = [&](const Recurrence& net) {
        Rollouts rollouts = start;
        Unrolled(net, 2, 1).forward(net, motion, Table(), rollouts);
        return rollouts.places;
    };
    std::vector<Recurrence> nets;
    Table mean = Table::Zero(5, 2);
    for (int member = 0; member < 3; ++member) {
        Recurrence& net = nets.emplace_back(fit_linear_step(motion, std::array<Index, 2>{6, 4}, random));
        net.weights.back() = 0.1F * random_table(5, net.feature_count(), random);
        mean += step(net) / 3;
    }
    EXPECT_LT((step(average(nets)) - mean).norm(), 1e-5F);
    EXPECT_GT((step(nets[0]) - mean).norm(), 1e-2F);
}

TEST(Recurrence, SlopesThroughTimeMatchFiniteDifferences) {
    constexpr Index kSteps = 7;
    Random random(2, 0);
    const Trajectories motion = {random_table(3, 40, random), random_table(5, 40, random), Column::Ones(40), {{0, 39}}};
    Recurrence net = fit_linear_step(motion, std::array<Index, 2>{6, 4}, random);
    net.weights.back() = 0.3F * random_table(5, net.feature_count(), random);
    net.carry.setConstant(0.8F);
    net.lows *= 10;
    net.highs *= 10;
    // This mode is always at a limit, through which nothing goes back.
    net.lows[4] = 20;
    net.highs[4] = 20.001F;
    const Rollouts start = {random_table(5, 3, random), random_table(5, 3, random), {0, 11, 25}};
    const Table noise = 0.1F * random_table(net.weights[0].cols(), 3 * kSteps, random);
    Unrolled unrolled(net, 3, kSteps);
    const auto loss = [&](const Recurrence& tried, std::vector<Table>& gradient) {
        Rollouts rollouts = start;
        unrolled.forward(tried, motion, noise, rollouts);
        return unrolled.backward(tried, motion, {0.7F, 1.3F, 0.5F}, gradient);
    };
    std::vector<Table> gradient, unused;
    loss(net, gradient);
    for (size_t layer = 0; layer < gradient.size(); ++layer) {
        Table measured = gradient[layer];
        for (Index weight = 0; weight < measured.size(); ++weight) {
            constexpr float kNudge = 4e-3F;
            Recurrence more = net, less = net;
            more.weights[layer](weight) += kNudge;
            less.weights[layer](weight) -= kNudge;
            measured(weight) = (loss(more, unused) - loss(less, unused)) / (2 * kNudge);
        }
        EXPECT_LT((measured - gradient[layer]).norm(), 0.01F * measured.norm()) << layer;
    }
}

}  // namespace
}  // namespace supple::testing
