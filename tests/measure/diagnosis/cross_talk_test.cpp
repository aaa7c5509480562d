#include "measure/diagnosis/cross_talk.h"

#include <gmock/gmock.h>

#include "measure/diagnosis/tongs.h"

namespace supple::testing {
namespace {

using namespace diagnosis;

// A model by hand: each wrist swells its own skin, and `leak_cm` moves the right tip.
struct CrossTalkTest : ::testing::Test {
    Rig rig = make_tongs();
    Controls controls{rig, {}};
    SkinRegions regions = find_skin_regions(rig);
    std::vector<Pose> poses;
    std::function<float(const Pose&)> leak_cm = [](const Pose&) { return 0; };

    void SetUp() override {
        for (const Stance& stance : random_stances(100, 1)) poses.push_back(pose_of(rig, stance));
    }

    float turn(const Pose& pose, size_t bone) const { return controls.read(pose, bone)[2]; }

    Probe probe() const {
        const auto deltas = [this](const Pose& pose, std::span<Point> out) {
            for (size_t vertex = 0; vertex < out.size(); ++vertex) {
                const Point& rest = rig.rest[vertex];
                const bool is_left = rest.x < 0;
                out[vertex] = Point(0, 0, rest.y > 20 ? turn(pose, is_left ? kLeftWrist : kRightWrist) : 0);
                if (!is_left && rest.y > 49) out[vertex].x = leak_cm(pose);
            }
        };
        return {controls, deltas, SUPPLE_STAGE_BEFORE_SKINNING, poses};
    }

    CrossTalk measured() const {
        Progress silent;
        return measure_cross_talk(probe(), silent);
    }

    std::vector<std::string> moved_by(size_t control) const {
        std::vector<std::string> names;
        for (const Reach& reach : measure_reach(probe(), regions, control)) {
            if (reach.moved_vertices > 0) names.push_back(regions.list[reach.region].name);
        }
        return names;
    }
};

TEST_F(CrossTalkTest, IsNoneWhereBonesMoveOnlyNearSkin) {
    EXPECT_THAT(measured().leaks, ::testing::IsEmpty());
    EXPECT_THAT(moved_by(kLeftWrist), ::testing::ElementsAre("left_wrist on left"));
    EXPECT_THAT(moved_by(kLeftElbow), ::testing::IsEmpty());
}

TEST_F(CrossTalkTest, CountsDistanceAlongTheSkeletonAndNotThroughTheAir) {
    leak_cm = [&](const Pose& pose) { return turn(pose, kLeftWrist) > 0.5F ? 0.1F : 0; };
    const CrossTalk talk = measured();
    ASSERT_EQ(talk.leaks.size(), 1);
    EXPECT_EQ(talk.leaks[0].bone, kLeftWrist);
    EXPECT_NEAR(talk.max_mm(), 1, 1e-3);
    EXPECT_EQ(regions.list[regions.of_vertex[talk.leaks[0].vertex]].name, "right_wrist on right");
    EXPECT_NEAR(talk.leaks[0].distance_mm, 2 * 666.7 + 200 + std::hypot(333.3, 80), 1);
    EXPECT_THAT(moved_by(kLeftWrist), ::testing::ElementsAre("left_wrist on left", "right_wrist on right"));
}

TEST_F(CrossTalkTest, ShowsALeakThatTheRestPoseHides) {
    leak_cm = [&](const Pose& pose) { return turn(pose, kLeftWrist) * turn(pose, kRightWrist); };
    EXPECT_GT(measured().max_mm(), 1);
}

TEST_F(CrossTalkTest, IsNoneWhereDeltasAfterSkinningOnlyTurnWithTheirLimb) {
    const auto deltas = [&](const Pose& pose, std::span<Point> out) {
        for (size_t vertex = 0; vertex < out.size(); ++vertex) {
            const Point& rest = rig.rest[vertex];
            out[vertex] = rest.x < 0 && rest.y > 49 ? pose.skinning[kLeftWrist][0] : Point(0);
        }
    };
    Progress silent;
    EXPECT_EQ(measure_cross_talk({controls, deltas, SUPPLE_STAGE_AFTER_SKINNING, poses}, silent).max_mm(), 0);
    EXPECT_GT(measure_cross_talk({controls, deltas, SUPPLE_STAGE_BEFORE_SKINNING, poses}, silent).max_mm(), 1);
}

TEST_F(CrossTalkTest, MovesABoneOrCurveThatTheClipLeavesStill) {
    poses = {rest_pose(rig)};
    leak_cm = [&](const Pose& pose) { return turn(pose, kLeftElbow) + pose.curves[0]; };
    ASSERT_EQ(measured().leaks.size(), 1);
    EXPECT_EQ(measured().leaks[0].bone, kLeftElbow);
    EXPECT_THAT(moved_by(rig.bones.size()), ::testing::ElementsAre("right_wrist on right"));
}

}  // namespace
}  // namespace supple::testing
