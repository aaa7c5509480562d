#include "measure/motion/motion.h"

#include <gtest/gtest.h>

#include "dataset/memory_cache.h"
#include "scene/skinning.h"
#include "support/sheet.h"

namespace supple::testing {
namespace {

// A square of one metre. While its bone walks along x, the cache swings 10 mm a frame along z.
struct MeasuredMotion : ::testing::Test {
    const Rig rig = make_sheet(3, 3, [](double u, double v) { return glm::dvec3(u, v, 0); });
    Progress silent;

    static float lift(size_t frame) { return frame % 2 == 0 ? 0 : 0.01F; }

    std::vector<Point> points_of(size_t frame, float share) const {
        std::vector<Point> points = rig.rest;
        for (Point& point : points) point += Point(0.01F * static_cast<float>(frame), 0, share * lift(frame));
        return points;
    }

    MotionReport measure(float share, const Props* props = nullptr) {
        std::vector<Pose> poses(120, rest_pose(rig));
        std::vector<std::vector<Point>> frames;
        for (size_t frame = 0; frame < poses.size(); ++frame) {
            poses[frame].skinning[0][3].x = 0.01F * static_cast<float>(frame);
            frames.push_back(points_of(frame, 1));
        }
        const auto played = [&](const Dataset&, size_t frame, std::span<Point> out) {
            std::ranges::copy(points_of(frame, share), out.begin());
        };
        return measure_motion({rig, poses, std::make_shared<MemoryCache>(frames)}, played, props, silent);
    }
};

TEST_F(MeasuredMotion, CountsOnlyWhatMovesAgainstTheSkinning) {
    const MotionReport report = measure(0.75F);
    EXPECT_EQ(report.shots, 1);
    EXPECT_NEAR(report.whole.position_mm, 1.25, 1e-3);
    EXPECT_NEAR(report.whole.step_error_mm, 2.5, 1e-3);
    EXPECT_NEAR(report.whole.velocity_error_mm_s, 75, 0.03);
    EXPECT_NEAR(report.whole.motion_kept(), 0.75, 1e-4);
    ASSERT_EQ(report.by_time.size(), 3);
    EXPECT_EQ(report.by_time[1].frames, 30);
    EXPECT_EQ(report.by_time[2].frames, 60);
}

TEST_F(MeasuredMotion, FindsHowDeepVerticesLieInACarriedSphere) {
    const Props props(std::array{Prop{"ball", {{0.5F, 0.5F, 0.11F}}, 0.1F, "root"}}, rig, nullptr);
    const MotionReport report = measure(3, &props);
    EXPECT_NEAR(report.penetration.share, 1.0 / 18, 1e-6);
    EXPECT_NEAR(report.penetration.max_mm, 20, 0.01);
    EXPECT_EQ(report.true_penetration.share, 0);
}

}  // namespace
}  // namespace supple::testing
