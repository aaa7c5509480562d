#include <gmock/gmock.h>

#include "learn/planted.h"
#include "support/errors.h"

namespace supple::testing {
namespace {

using ::testing::StartsWith;

VertexWeights where(const Rig& rig, const std::function<float(const Point&)>& weight) {
    VertexWeights weights;
    for (const Point& rest : rig.rest) weights.push_back(weight(rest));
    return weights;
}

// Both joints swell the whole tube.
Point swelling(const Pose& pose, const Point& rest) {
    return Point(rest.x, 0, rest.z) / 8.0F * (bend(pose, 0, 1) + 2 * bend(pose, 1, 2));
}

class Regions : public ::testing::Test {
protected:
    const Rig rig = make_tube();
    const Dataset data = dataset_of(rig, rest_then_bends(rig, 300), swelling);
    const Pose pose = bend_tube(rig, 1, 8)[0];
    const VertexWeights top = where(rig, [](const Point& rest) { return rest.y > 0 ? 1 : 0; });
    const VertexWeights bottom = where(rig, [](const Point& rest) { return rest.y > 0 ? 0 : 1; });

    // Of the true delta, on each ring.
    std::vector<float> shares_kept(const TrainedModel& model) const {
        const std::vector<Point> deltas = deltas_of(model, rig, pose);
        std::vector<float> shares;
        for (size_t vertex = 0; vertex < deltas.size(); vertex += kTubeSides)
            shares.push_back(deltas[vertex].x / swelling(pose, rig.rest[vertex]).x);
        return shares;
    }
};

TEST_F(Regions, AHardMaskFadesOutAndItsComplementMakesUpTheRest) {
    const std::vector<float> upper = shares_kept(train(data, {.mask = top}, silent));
    const std::vector<float> lower = shares_kept(train(data, {.mask = bottom}, silent));
    const std::vector<float> hard = shares_kept(train(data, {.mask = top, .feather = 0}, silent));
    for (size_t ring = 0; ring < upper.size(); ++ring) {
        EXPECT_NEAR(upper[ring] + lower[ring], 1, 0.05) << ring;
        EXPECT_NEAR(hard[ring], ring > 12 ? 1 : 0, 0.05) << ring;
    }
    EXPECT_THAT(std::vector(upper.begin(), upper.begin() + 11), ::testing::Each(0));
    EXPECT_THAT((std::array{upper[12], upper[13]}), ::testing::Each(::testing::FloatNear(0.5F, 0.3F)));
}

TEST_F(Regions, EachReadsOnlyItsOwnInputsWithinOneBudget) {
    TrainOptions options = {.max_bytes = 12'000, .regions = {{top, {"bone2"}}}};
    // What the first joint does to the top is noise there, which a network would learn by heart.
    options.network.patience = 100;
    const TrainedModel model = train(data, options, silent);
    EXPECT_LE(model.bytes.size(), 12'000);
    EXPECT_NEAR(shares_kept(model)[2], 1, 0.05);
    // The first joint turns, and carries the second with it.
    Pose turned = pose;
    turned.skinning[0] = SkinningMatrix(glm::rotate(glm::mat4(pose.skinning[0]), 0.5F, {0, 0, 1}));
    const std::vector<Point> before = deltas_of(model, rig, pose), after = deltas_of(model, rig, turned);
    EXPECT_EQ(after.back(), before.back());
    double missed = 0;
    for (const Pose& other : bend_tube(rig, 40, 8))
        missed += std::abs(deltas_of(model, rig, other)[size_t{24} * kTubeSides].x - 2 * bend(other, 1, 2)) / 40;
    EXPECT_LT(missed, 0.15);
    EXPECT_GT(glm::distance(after.front(), before.front()), 0.1F);
}

TEST_F(Regions, ImportanceMovesTheErrorElsewhere) {
    // Easy to predict, but in more shapes than the budget holds.
    const auto ripples = [](const Pose& bent, const Point& rest) {
        Point delta(0);
        for (int wave = 0; wave < 12; ++wave) {
            const float turn =
                glm::dot(bent.skinning[wave % 2][wave % 3], bent.skinning[wave % 2 + 1][(wave + 1 + wave / 6) % 3]);
            delta[wave % 3] += turn * std::sin(rest.y * static_cast<float>(1 + wave) / 16 + rest.x);
        }
        return delta;
    };
    const Dataset rippled = dataset_of(rig, rest_then_bends(rig, 500), ripples);
    const auto error_on_top = [&](float factor) {
        const VertexWeights importance = where(rig, [&](const Point& rest) { return rest.y > 0 ? factor : 1; });
        const TrainedModel model = train(rippled, {.max_bytes = 9'000, .importance = importance}, silent);
        float sum = 0;
        for (const Pose& bent : bend_tube(rig, 50, 3)) {
            const std::vector<Point> deltas = deltas_of(model, rig, bent);
            for (size_t vertex = 0; vertex < deltas.size(); ++vertex)
                sum += top[vertex] * glm::distance(deltas[vertex], ripples(bent, rig.rest[vertex]));
        }
        return sum;
    };
    EXPECT_LT(error_on_top(30), 0.75F * error_on_top(1));
}

TEST_F(Regions, WeightsThatCoverNothingAreRefused) {
    EXPECT_THAT(error_of([&] { train(data, {.mask = VertexWeights(top.size())}, silent); }), StartsWith("bad_mask"));
    EXPECT_THAT(error_of([&] { train(data, {.importance = {1, 2}}, silent); }), StartsWith("bad_mask"));
}

}  // namespace
}  // namespace supple::testing
