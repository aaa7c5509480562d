#include "scene/keys.h"

#include <gtest/gtest.h>

namespace supple {
namespace {

Keys keys_of(std::vector<double> seconds, std::vector<float> values, std::vector<Segment> segments = {}) {
    return {std::make_shared<const std::vector<double>>(std::move(seconds)), std::move(values), std::move(segments)};
}

TEST(Keys, InterpolateLinearlyBetweenUnevenKeysAndHoldBeyondThem) {
    const Keys keys = keys_of({1, 2, 10, 11}, {0, 4, 12, 0});
    for (const auto& [seconds, value] : {std::pair(-5.0, 0.0), {1.5, 2}, {2, 4}, {3, 5}, {9, 11}, {10.5, 6}, {20, 0}})
        EXPECT_DOUBLE_EQ(value_at(keys, seconds), value) << seconds;
}

TEST(Keys, StepAtAKeyEvenWhenItsTimeIsRounded) {
    const Keys keys = keys_of({0, 1, 2}, {3, 5, 7}, {{Interpolation::kHold}, {Interpolation::kHoldNext}});
    EXPECT_EQ(value_at(keys, 0.99), 3);
    EXPECT_EQ(value_at(keys, 1 - 1e-7), 5);
    EXPECT_EQ(value_at(keys, 1 + 1e-7), 5);
    EXPECT_EQ(value_at(keys, 1.01), 7);
}

TEST(Keys, FollowTheCubicThatTheirSlopesDescribe) {
    const Keys cube = keys_of({0, 2}, {0, 8}, {{Interpolation::kCubic, 0, 12}});
    for (const double seconds : {0.25, 1.0, 1.9})
        EXPECT_NEAR(value_at(cube, seconds), seconds * seconds * seconds, 1e-6);
}

TEST(Keys, BendTimeByTheirWeights) {
    // Halfway along the Bezier curve (0, 0), (0.9, 0), (0.9, 1), (1, 1).
    EXPECT_NEAR(value_at(keys_of({0, 1}, {0, 1}, {{Interpolation::kCubic, 0, 0, 0.9F, 0.1F}}), 0.8), 0.5, 1e-6);
}

TEST(Keys, ExtrapolateInEveryWay) {
    using Kind = Extrapolation::Kind;
    const auto beyond = [](Extrapolation rule, double seconds) {
        Keys keys = keys_of({1, 2}, {10, 20});
        keys.before = keys.after = rule;
        return value_at(keys, seconds);
    };
    EXPECT_DOUBLE_EQ(beyond({Kind::kKeepSlope}, 0), 0);
    EXPECT_DOUBLE_EQ(beyond({Kind::kRepeat}, 3.25), 12.5);
    EXPECT_DOUBLE_EQ(beyond({Kind::kRepeat}, 0.25), 12.5);
    EXPECT_DOUBLE_EQ(beyond({Kind::kRepeat, 1}, 3.25), 20);
    EXPECT_DOUBLE_EQ(beyond({Kind::kMirror}, 2.25), 17.5);
    EXPECT_DOUBLE_EQ(beyond({Kind::kRepeatWithOffset}, 3.25), 32.5);
}

}  // namespace
}  // namespace supple
