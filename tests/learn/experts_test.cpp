#include <gmock/gmock.h>

#include "learn/network/teacher.h"
#include "learn/planted.h"
#include "runtime/model.h"

namespace supple::testing {
namespace {

using namespace learn;

// A line under heavy noise, from so few frames that a network can learn the noise.
Lesson noisy_lesson() {
    Random random(1, 0);
    const Table inputs = random_table(260, 4, random) / 2;
    return {inputs, inputs.leftCols(1) + random_table(260, 1, random) / 2, 60};
}

Descent finish(const Lesson& lesson, Schedule schedule) {
    schedule.learning_rate = 4e-3F;
    Random random(2, 0);
    Descent descent = {Network(4, {24, 24}, 1, random), random};
    while (!descent.is_finished()) descent.advance(lesson, schedule);
    return descent;
}

TEST(Experts, EarlyStoppingAndDropoutEachCurbOverfitting) {
    const Lesson lesson = noisy_lesson();
    const Checkpoint plain = finish(lesson, {.steps = 600}).curve.back();
    ASSERT_GT(plain.validation, 20 * plain.training);

    const Descent stopped = finish(lesson, {.steps = 600, .patience = 60});
    EXPECT_LT(stopped.step, 300);
    const Table miss = product(stopped.network.features(lesson.inputs), stopped.network.output) - lesson.targets;
    EXPECT_LT(miss.bottomRows(200).squaredNorm() / 200, 0.8F * plain.validation);
    EXPECT_LT(finish(lesson, {.steps = 600, .dropout = 0.5F}).curve.back().validation, 0.8F * plain.validation);
}

TEST(Experts, EpochsBatchSizeAndRateMakeTheSchedule) {
    const Examples examples = {.holdout = {.fold_starts = {0, 1000}}};
    const TrainOptions options = {
        .network = {.epochs = 7, .batch_size = 50, .learning_rate = 0.5, .dropout = 0.25, .patience = 2}};
    RunFolder run({});
    EXPECT_EQ(
        hash_of(Teacher(examples, options, "", run).schedule(999)),
        hash_of(Schedule{.steps = 140, .batch_size = 50, .learning_rate = 0.5F, .dropout = 0.25F, .patience = 40}));
}

TEST(Experts, LayersAndValidationShareReachTheModel) {
    const Rig rig = make_tube(9);
    const Dataset data = dataset_of(rig, rest_then_bends(rig, 200), two_muscles);
    const TrainedModel model = train(data, {.network = {.layers = {10, 6, 3}}, .validation_share = 0.25}, silent);
    EXPECT_EQ(model.validation_frames.size(), 50);
    const Player player(model.bytes, "model", rig);
    std::vector<uint32_t> widths;
    for (const format::Layer& layer : player.model().get()->file.layers) {
        if (layer.kind == format::LayerKind::kGated && widths.size() < 3) widths.push_back(format::output_count(layer));
    }
    EXPECT_THAT(widths, ::testing::ElementsAre(10, 6, 3));
    const TrainedModel whole = train(data, {.validation_share = 0}, silent);
    EXPECT_EQ(whole.training_frames.size(), 200);
    EXPECT_LT(share_left(whole, data), 0.05);
}

TEST(Holdout, KeepsContinuousMotionInRunsLongerThanPosesStayAlike) {
    const Rig rig = make_tube(9);
    EXPECT_EQ(count_alike_frames(rig, bend_tube(rig, 2000, 1)), 0);
    std::vector<Pose> poses(2000, rest_pose(rig));
    for (size_t frame = 0; frame < poses.size(); ++frame) {
        const auto time = static_cast<float>(frame);
        poses[frame].skinning[2] = SkinningMatrix(glm::rotate(glm::mat4(1), std::sin(time / 14), {0, 0, 1}));
    }
    const TrainedModel model = train(dataset_of(rig, poses, two_muscles), {.quality = Quality::kDraft}, silent);
    size_t runs = 0;
    for (const size_t frame : model.validation_frames)
        runs += std::ranges::binary_search(model.validation_frames, frame + 1) ? 0 : 1;
    EXPECT_GE(runs, 4);
    EXPECT_GE(model.validation_frames.size() / runs, 32);
}

}  // namespace
}  // namespace supple::testing
