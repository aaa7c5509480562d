#include <cblas.h>
#include <gmock/gmock.h>

#include <numeric>

#include "dataset/deltas.h"
#include "learn/examples/holdout.h"
#include "learn/examples/patches.h"
#include "learn/network/network.h"
#include "learn/numeric/blas.h"
#include "learn/numeric/quantise.h"
#include "runtime/format.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using namespace learn;

TEST(Network, SlopesMatchFiniteDifferences) {
    Random random(1, 0);
    Network network(4, {5, 4, 6}, 3, random);
    network.output = random_table(network.feature_count(), 3, random) / 8;
    const Table inputs = random_table(11, 4, random) / 4;
    const Table targets = random_table(11, 3, random);
    Backpropagation batch(network, 11);
    batch.drop_units(0.3F, random);
    const auto loss = [&](Network& gradient) {
        batch.inputs() = inputs;
        batch.targets() = targets;
        return batch.run(network, 0.1F, gradient);
    };
    Network gradient = network, unused = network;
    loss(gradient);
    const auto check = [&](Table& weights, const Table& slopes) {
        constexpr float kStep = 4e-3F;
        Table measured = slopes;
        for (Index i = 0; i < weights.size(); ++i) {
            weights(i) += kStep;
            const float above = loss(unused);
            weights(i) -= 2 * kStep;
            measured(i) = (above - loss(unused)) / (2 * kStep);
            weights(i) += kStep;
        }
        EXPECT_LT((measured - slopes).norm(), 0.01F * slopes.norm());
    };
    for (size_t layer = 0; layer < 3; ++layer) check(network.layers[layer], gradient.layers[layer]);
    check(network.output, gradient.output);
}

TEST(Quantise, FeedbackBeatsRoundingOnCorrelatedInputs) {
    Random random(1, 0);
    const Table inputs =
        product(random_table(500, 6, random), random_table(6, 40, random)) + random_table(500, 40, random) / 10;
    const Table weights = random_table(40, 20, random);
    const auto error = [&](const Quantised& rounded) { return product(inputs, rounded.restored() - weights).norm(); };
    EXPECT_LT(error(round_to_nearest(weights)), 0.01F * product(inputs, weights).norm());
    EXPECT_LT(error(round_with_feedback(weights, second_moments(inputs))), 0.5F * error(round_to_nearest(weights)));
}

TEST(Quantise, NarrowColumnsAreStorableAndLoseWhatWasForeseen) {
    Random random(1, 0);
    Table weights = random_table(300, 10, random).array().cube();
    weights.row(7).setZero();
    const Column importance = Column::Ones(300);
    const Quantised rounded = round_partly_narrow(weights, 8, importance);
    for (const Index stored : {2, 3, 6, 7})
        EXPECT_EQ(rounded.levels.col(stored + 2), rounded.levels.col(stored).unaryExpr(&format::narrow_twin));
    EXPECT_TRUE(rounded.levels.row(7).isZero());
    const Column losses =
        (rounded.restored() - weights).colwise().squaredNorm().array() / weights.colwise().squaredNorm().array();
    EXPECT_LT(losses.head(2).maxCoeff(), 1e-4F);
    for (Index column = 2; column < 10; ++column)
        EXPECT_NEAR(losses[column] / narrow_loss(weights.col(column), importance), 1, 0.5F) << column;
}

TEST(Quantise, LeavesRoomInAThirtyTwoBitSum) {
    EXPECT_LT(round_to_nearest(Table::Ones(3000, 1)).levels.cast<int>().sum(), 65536);
}

#ifdef __x86_64__
TEST(Blas, NeverTakesANewProcessorForAPentium4) {
    if (!__builtin_cpu_supports("avx2") || std::getenv("OPENBLAS_CORETYPE") != nullptr) GTEST_SKIP();
    prepare_blas();
    EXPECT_STRNE(openblas_get_corename(), "Prescott");
}
#endif

TEST(Table, PrincipalDirectionsHoldWhatTheExactOnesDo) {
    Random random(1, 0);
    const Column falling = Column::LinSpaced(200, 0, -20).array().exp();
    const Table data = product(random_table(400, 200, random) * falling.asDiagonal(), random_table(200, 200, random));
    const Spectrum exact = leading_eigenvectors(second_moments(data), 40);
    const Spectrum quick = principal_directions(data, 40, random);
    const auto left = [&](const Table& basis) {
        return (data - product_transposed(product(data, basis), basis)).norm();
    };
    EXPECT_LT(left(quick.vectors), 1.05F * left(exact.vectors));
}

TEST(Holdout, DealsEveryFrameOnceAndKeepsTheRestFrameForTraining) {
    for (const size_t count : {10, 11, 99, 400, 5000, 50'000}) {
        for (uint64_t seed = 0; seed < 20; ++seed) {
            const size_t rest_frame = seed * 7 % count;
            Holdout holdout = hold_out(count, rest_frame, seed);
            EXPECT_GE(holdout.validation_count(), std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(count) / 13, 1, 220));
            EXPECT_LE(holdout.validation_count(), std::min<size_t>(count / 5, 320));
            EXPECT_LT(std::ranges::find(holdout.frames, rest_frame) - holdout.frames.begin(), holdout.training_count());
            std::vector<size_t> all(count);
            std::iota(all.begin(), all.end(), 0);
            std::ranges::sort(holdout.frames);
            EXPECT_EQ(holdout.frames, all);
        }
    }
}

TEST(Patches, CoverEveryVertexOnceEvenIfAllCoincide) {
    Rig rig = make_tube(100);
    std::vector<uint32_t> originals(rig.rest.size());
    std::iota(originals.begin(), originals.end(), 0);
    for (int round = 0; round < 2; ++round) {
        std::vector<int> uses(rig.rest.size());
        for (const std::vector<uint32_t>& patch : split_into_patches(rig, describe_surface(rig, originals))) {
            EXPECT_LT(patch.size(), 300);
            for (const uint32_t vertex : patch) ++uses[vertex];
        }
        EXPECT_THAT(uses, ::testing::Each(1));
        rig.rest.assign(rig.rest.size(), Point(1));
    }
}

TEST(Unskin, IsExactUntilSkinningFlattensSpaceThenStaysSmallAndContinuous) {
    const Point miss(1, 1, 1);
    Point before = miss;
    for (int step = 2000; step >= -2000; --step) {
        const float thickness = static_cast<float>(step) / 2000;
        const Point delta = unskin(glm::mat3(1, 0, 0, 0, 1, 0, 0, 0, thickness), miss);
        ASSERT_NEAR(delta.z * thickness, 1, std::abs(thickness) > 0.03F ? 1e-5F : 1);
        ASSERT_NEAR(delta.x, 1, 0.01F);
        ASSERT_LT(std::abs(delta.z), 50);
        ASSERT_LT(glm::distance(delta, before), 4);
        before = delta;
    }
    EXPECT_EQ(unskin(glm::mat3(0), miss), Point(0));
}

}  // namespace
}  // namespace supple::testing
