#include "learn/train.h"

#include <gmock/gmock.h>

#include "base/parallel.h"
#include "dataset/open_dataset.h"
#include "learn/planted.h"
#include "support/errors.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using ::testing::Each;
using ::testing::StartsWith;

TrainedModel train_small(const Dataset& data) { return train(data, {.max_bytes = 20'000}, silent); }

// Trains on the first four fifths of the poses, and scores the rest.
double share_left_unseen(const Rig& rig, const std::vector<Pose>& poses, const Truth& truth) {
    const auto cut = poses.begin() + std::ssize(poses) * 4 / 5;
    return share_left(train_small(dataset_of(rig, {poses.begin(), cut}, truth)),
                      dataset_of(rig, {cut, poses.end()}, truth));
}

TEST(Train, LearnsMusclesWithAnExactRestPoseAndFallingCurves) {
    const Rig rig = make_tube();
    const TrainedModel model = train_small(dataset_of(rig, rest_then_bends(rig, 400), two_muscles));
    EXPECT_LT(share_left(model, dataset_of(rig, bend_tube(rig, 100, 2), two_muscles)), 0.05);
    EXPECT_TRUE(model.rest_is_exact);
    EXPECT_THAT(deltas_of(model, rig, rest_pose(rig)), Each(Point(0)));
    EXPECT_EQ(model.training_frames.size() + model.validation_frames.size(), 400);
    EXPECT_LT(model.curve.back().training_mm, model.curve.front().training_mm / 2);
    EXPECT_LT(model.curve.back().validation_mm, model.curve.front().validation_mm / 2);
}

TEST(Train, NeverLearnsFromItsValidationFrames) {
    const Rig rig = make_tube(9);
    std::vector<Pose> poses = rest_then_bends(rig, 100);
    const TrainedModel model = train_small(dataset_of(rig, poses, two_muscles));
    ASSERT_EQ(model.validation_frames.size(), 10);
    for (const size_t frame : model.validation_frames) poses[frame] = bend_tube(rig, 1, frame, 179)[0];
    const TrainedModel other = train_small(dataset_of(rig, poses, two_muscles));
    EXPECT_TRUE(other.bytes == model.bytes);
    EXPECT_GT(other.curve.back().validation_mm, model.curve.back().validation_mm);
}

TEST(Train, GivesTheSameBytesAtAnyThreadCountAndOthersForAnotherSeed) {
    const Rig rig = make_tube();
    const Dataset data = dataset_of(rig, rest_then_bends(rig, 120), two_muscles);
    limit_threads(1);
    const std::string alone = train_small(data).bytes;
    limit_threads(0);
    EXPECT_TRUE(train_small(data).bytes == alone);
    EXPECT_FALSE(train(data, {.max_bytes = 20'000, .seed = 2}, silent).bytes == alone);
}

TEST(Train, KeepsToEveryBudgetAndGainsFromMore) {
    const Rig rig = make_tube();
    const std::vector<Pose> poses = rest_then_bends(rig, 200);
    Rig smooth = rig;
    smooth.skin.dual_quaternion_share.assign(rig.rest.size(), 1);
    const Dataset data(rig, poses, std::make_shared<MemoryCache>(bulge_tube(smooth, poses)));
    double before = 1.001;
    for (const size_t bytes : {1'500, 8'000, 30'000}) {
        const TrainedModel model = train(data, {.max_bytes = bytes}, silent);
        EXPECT_LE(model.bytes.size(), bytes);
        EXPECT_LT(share_left(model, data), before);
        before = share_left(model, data);
    }
    EXPECT_LT(before, 0.1);
    EXPECT_THAT(error_of([&] { train(data, {.max_bytes = 500}, silent); }), StartsWith("size_too_small"));
}

TEST(Train, LearnsADifferenceThatIsThereAtRest) {
    const Rig rig = make_tube();
    const auto swollen = [](const Pose& pose, const Point& rest) {
        return two_muscles(pose, rest) + bulge(rest, 40, 2);
    };
    const TrainedModel model = train_small(dataset_of(rig, rest_then_bends(rig, 300), swollen));
    EXPECT_FALSE(model.rest_is_exact);
    EXPECT_LT(share_left(model, dataset_of(rig, {rest_pose(rig)}, swollen)), 0.05);
}

TEST(Train, StaysBoundedFarOutsideItsPoses) {
    const Rig rig = make_tube();
    const std::vector<Pose> poses = bend_tube(rig, 200, 1, 25);
    const TrainedModel model = train_small(dataset_of(rig, poses, two_muscles));
    const auto largest_in = [&](const std::vector<Pose>& played) {
        float largest = 0;
        for (const Pose& pose : played) {
            for (const Point& delta : deltas_of(model, rig, pose)) largest = std::max(largest, glm::length(delta));
        }
        return largest;
    };
    EXPECT_LT(largest_in(bend_tube(rig, 300, 2, 180)), 2 * largest_in(poses));
}

TEST(Train, FindsBonesThatCarryNoSkinEvenIfTheyMatterOnlyInCombination) {
    Rig rig = make_tube(13);
    for (const char* name : {"alone", "combined", "idle"})
        rig.bones.push_back({name, std::ssize(rig.bones) > 3 ? int(rig.bones.size()) - 1 : 2});
    const auto truth = [](const Pose& pose, const Point& rest) {
        return bulge(rest, -17, 2 * bend(pose, 2, 3) + 8 * bend(pose, 0, 1) * bend(pose, 3, 4) + bend(pose, 0, 1));
    };
    std::vector<Pose> poses = bend_tube(rig, 1500, 1);
    const TrainedModel model = train_small(dataset_of(rig, poses, truth));
    EXPECT_LT(share_left(model, dataset_of(rig, bend_tube(rig, 100, 2), truth)), 0.1);
    const std::vector<Point> before = deltas_of(model, rig, poses[0]);
    poses[0].skinning[5] = poses[1].skinning[5];
    EXPECT_EQ(deltas_of(model, rig, poses[0]), before);
}

TEST(Train, FollowsCurvesSlidingBonesScaledBonesAndFullTurns) {
    Rig rig = make_tube(9);
    rig.curves = {{"flex", 0.5F}};
    const auto swept = [&](auto change) {
        std::vector<Pose> poses(150, rest_pose(rig));
        for (size_t i = 0; i < poses.size(); ++i) change(poses[i], static_cast<float>(i * 37 % 150) / 149);
        return poses;
    };
    const auto left = [&](auto change, auto strength) {
        return share_left_unseen(rig, swept(change),
                                 [&](const Pose& pose, const Point& rest) { return bulge(rest, 17, strength(pose)); });
    };
    EXPECT_LT(left([](Pose& pose, float t) { pose.curves[0] = t; },
                   [](const Pose& pose) { return std::abs(pose.curves[0] - 0.5F); }),
              0.05);
    EXPECT_LT(left([](Pose& pose, float t) { pose.skinning[2][3].y = 9 * t; },
                   [](const Pose& pose) { return std::sin(pose.skinning[2][3].y / 3); }),
              0.05);
    EXPECT_LT(left([](Pose& pose, float t) { pose.skinning[2][0].x = 1 + t; },
                   [](const Pose& pose) { return std::log(pose.skinning[2][0].x); }),
              0.05);
    const auto spin = [](Pose& pose, float t) {
        pose.skinning[1] = pose.skinning[2] = SkinningMatrix(glm::rotate(glm::mat4(1), 6.283F * t, {0, 1, 0}));
    };
    EXPECT_LT(left(spin, [](const Pose& pose) { return pose.skinning[1][0].z + pose.skinning[1][0].x - 1; }), 0.05);
}

TEST(Train, GivesTheSameQualityInAnyUnits) {
    for (const float scale : {4e-4F, 150.0F}) {
        Rig rig = make_tube(13);
        for (Point& point : rig.rest) point *= scale;
        for (Bone& bone : rig.bones) bone.inverse_bind[3].y *= scale;
        const auto truth = [&](const Pose& pose, const Point& rest) { return two_muscles(pose, rest / scale) * scale; };
        EXPECT_LT(share_left_unseen(rig, rest_then_bends(rig, 400), truth), 0.06) << scale;
    }
}

TEST(Train, CopesWithNothingToLearn) {
    const Rig rig = make_tube(9);
    const auto nothing = [](const Pose&, const Point&) { return Point(0); };
    const std::vector<Pose> poses = bend_tube(rig, 10, 1);
    const TrainedModel empty = train_small(dataset_of(rig, poses, nothing));
    EXPECT_THAT(deltas_of(empty, rig, poses[0]), Each(Point(0)));
    EXPECT_LT(empty.bytes.size(), 1500);
    EXPECT_THAT(error_of([&] { train_small(dataset_of(rig, bend_tube(rig, 9, 1), nothing)); }),
                StartsWith("too_few_frames"));

    const Dataset still = dataset_of(rig, std::vector(20, poses[0]), two_muscles);
    const TrainedModel fixed = train_small(still);
    ASSERT_EQ(fixed.findings.size(), 1);
    EXPECT_EQ(fixed.findings[0].code, "nothing_moves");
    EXPECT_LT(share_left(fixed, still), 0.02);
}

TEST(Train, NamesAFrameInWhichOneVertexExploded) {
    const Rig rig = make_tube(9);
    const std::vector<Pose> poses = bend_tube(rig, 50, 1);
    for (const float far : {1e4F, 1e30F}) {
        Frames frames = bulge_tube(rig, poses);
        frames[31][7].x = far;
        EXPECT_THAT(error_of([&] {
                        train_small({rig, poses, std::make_shared<MemoryCache>(frames)});
                    }),
                    StartsWith("frame_exploded: frame 31 "));
    }
}

TEST(Train, LearnsARealPairFromMayaAndHoldsUpBeyondIt) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto open = [](size_t first, size_t last) {
        const std::filesystem::path rig = shared_data() / "dem-bones/Bone_All.fbx";
        return open_dataset({{rig}, {{rig, shared_data() / "dem-bones/Bone_Anim.abc", {.frames = {first, last}}}}},
                            silent);
    };
    const Dataset seen = open(0, 319);
    const TrainedModel model = train(seen, {}, silent);
    EXPECT_LT(share_left(model, seen), 0.2);
    EXPECT_LT(share_left(model, open(320, 399)), 1.1);
}

}  // namespace
}  // namespace supple::testing
