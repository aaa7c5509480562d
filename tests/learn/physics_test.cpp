#include <gmock/gmock.h>

#include "learn/planted.h"
#include "measure/motion/motion.h"
#include "measure/motion/rollout.h"
#include "measure/motion/stress.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/swinging_tube.h"

namespace supple::testing {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::StartsWith;

struct Physics : ::testing::Test {
    const Rig rig = make_tube(9);
    const std::vector<Pose> poses = carry_tube(rig, 1500, 1);
    const Dataset data = swung(poses), unseen = swung(carry_tube(rig, 300, 2));
    TrainOptions options = {.kind = "physics", .network = {.epochs = 100, .batch_size = 128, .layers = {16}}};

    Dataset swung(const std::vector<Pose>& carried, float bulge_cm = 0) const {
        return {rig, carried, std::make_shared<MemoryCache>(swing_tube(rig, carried, bulge_cm))};
    }

    MotionFigures motion_of(const TrainedModel& model, const Dataset& on) const {
        const Player player(model.bytes, "model", rig);
        const Deformer played = deformer_of(std::make_shared<Rollout>(player, on.poses(), find_shots(on)));
        return measure_motion(on, played, nullptr, silent).whole;
    }

    double skinning_mm(const Dataset& on) const {
        const auto skin = [&](const Pose& pose, std::span<Point> out) { deform(rig, pose, {}, out); };
        return measure_motion(on, skin, nullptr, silent).whole.position_mm;
    }
};

TEST_F(Physics, LearnsASwingThatNoPoseExplainsAndHoldsUnderStress) {
    const TrainedModel model = train(data, options, silent);
    const MotionFigures figures = motion_of(model, unseen);
    EXPECT_LT(figures.position_mm, 0.15 * skinning_mm(unseen));
    EXPECT_NEAR(figures.motion_kept(), 1, 0.1);

    const Player player(model.bytes, "model", rig);
    std::vector<uint8_t> pinned(rig.rest.size());
    ASSERT_EQ(player.model().find_pins(pinned), SUPPLE_OK);
    for (size_t vertex = 0; vertex < pinned.size(); ++vertex) ASSERT_EQ(pinned[vertex] != 0, rig.rest[vertex].y <= -25);

    const StressReport report = stress_model(data, player, poses, {.frames = 5000}, silent);
    EXPECT_GT(report.frames_outside, 1000);
    EXPECT_EQ(report.not_finite, 0);
    EXPECT_GT(report.reach, 0.8);
    EXPECT_LT(report.vertex_reach, 1.5);
    EXPECT_LT(report.speed_left, 0.02);
    EXPECT_LT(report.rate_gap, 0.02);
    EXPECT_TRUE(report.replays_exactly);
}

TEST_F(Physics, NeverLearnsAcrossACut) {
    std::vector<Pose> joined;
    Frames frames;
    for (uint32_t take = 0; take < 15; ++take) {
        std::vector<Pose> own = carry_tube(rig, 100, 10 + take);
        for (Pose& pose : own) {
            for (SkinningMatrix& matrix : pose.skinning) matrix[3].x += 500.0F * static_cast<float>(take % 2);
        }
        std::ranges::copy(swing_tube(rig, own), std::back_inserter(frames));
        std::ranges::copy(own, std::back_inserter(joined));
    }
    const Dataset cut(rig, joined, std::make_shared<MemoryCache>(frames));
    EXPECT_EQ(find_shots(cut).size(), 15);
    EXPECT_LT(motion_of(train(cut, options, silent), unseen).position_mm, 0.15 * skinning_mm(unseen));
}

TEST_F(Physics, AddsItsSwingToAPoseDrivenModel) {
    const std::vector<Pose> bends = rest_then_bends(rig, 400);
    Frames still;
    for (const Pose& pose : bends) still.push_back(swing_tube(rig, {pose}, 20)[0]);
    options.over = train({rig, bends, std::make_shared<MemoryCache>(still)}, {}, silent).bytes;
    const Dataset bulging = swung(unseen.poses(), 20);
    const TrainedModel model = train(swung(poses, 20), options, silent);
    EXPECT_GT(skinning_mm(bulging), 1.1 * skinning_mm(unseen));
    EXPECT_LT(motion_of(model, bulging).position_mm, 0.2 * skinning_mm(unseen));

    options.over = model.bytes;
    EXPECT_THAT(error_of([&] { train(data, options, silent); }), StartsWith("lower_model_has_state"));
}

TEST_F(Physics, GivesTheSameBytesOnOneThreadAndFromItsRunFolder) {
    const TemporaryFolder folder;
    options.network = {.epochs = 10, .layers = {16}};
    options.run.folder = folder / "tube.run";
    const TrainedModel first = train(data, options, silent), second = train(data, options, silent);
    EXPECT_THAT(second.findings, Contains(Field(&Finding::code, "training_resumed")));
    EXPECT_TRUE(second.bytes == first.bytes);
    EXPECT_TRUE(compress_again(
                    first.bytes, options.run.folder, [](TrainOptions&) {}, silent)
                    .bytes == first.bytes);
    options.run = {};
    limit_threads(1);
    EXPECT_TRUE(train(data, options, silent).bytes == first.bytes);
    limit_threads(0);
}

TEST_F(Physics, KeepsToItsBudgets) {
    options.network = {.epochs = 30, .batch_size = 128};
    const size_t free_bytes = train(data, options, silent).bytes.size();
    options.max_bytes = free_bytes / 2;
    const TrainedModel small = train(data, options, silent);
    EXPECT_LE(small.bytes.size(), free_bytes / 2);
    EXPECT_LT(motion_of(small, unseen).position_mm, 0.4 * skinning_mm(unseen));
    options.max_bytes = 1000;
    EXPECT_THAT(error_of([&] { train(data, options, silent); }), StartsWith("size_too_small"));
}

TEST_F(Physics, RefusesUnrelatedPoses) {
    const Dataset posed = dataset_of(rig, rest_then_bends(rig, 200), two_muscles);
    EXPECT_THAT(error_of([&] { train(posed, options, silent); }), StartsWith("no_motion"));
}

}  // namespace
}  // namespace supple::testing
