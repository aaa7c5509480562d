#include "measure/seams.h"

#include <gtest/gtest.h>

#include "dataset/memory_cache.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

// The tube at rest, cut between its two middle rings, against a prediction whose radius is off by error_cm(y).
SeamFigures seams_of(const std::function<float(float)>& error_cm) {
    const Rig rig = make_tube(50);
    const Dataset data(rig, {rest_pose(rig)}, std::make_shared<MemoryCache>(Frames{rig.rest}));
    Partition halves;
    for (const Point& point : rig.rest) halves.push_back(point.y > 0 ? 1 : 0);
    const Deformer predict = [&](const Pose&, std::span<Point> out) {
        std::transform(rig.rest.begin(), rig.rest.end(), out.begin(),
                       [&](const Point& rest) { return rest + Point(rest.x, 0, rest.z) / 8.0F * error_cm(rest.y); });
    };
    Progress silent;
    return measure_seams(data, predict, {halves}, silent)[0];
}

TEST(Seams, DoNotShowInAnErrorThatIsSmoothAcrossTheBorder) {
    const SeamFigures figures = seams_of([](float y) { return 0.01F * y + 0.0002F * y * y; });
    EXPECT_EQ(figures.border_edges, kTubeSides);
    EXPECT_EQ(figures.beside_edges, 2 * kTubeSides);
    EXPECT_NEAR(figures.normals.border_degrees, glm::degrees(0.01), 0.01);
    EXPECT_NEAR(figures.normals.ratio(), 1, 0.02);
    EXPECT_NEAR(figures.crease.ratio(), 1, 0.02);
}

TEST(Seams, ShowAStepInTheNormals) {
    EXPECT_NEAR(seams_of([](float y) { return y > 0 ? 0.02F : 0; }).normals.ratio(), 2, 0.02);
}

TEST(Seams, ShowAFoldInTheCrease) {
    EXPECT_NEAR(seams_of([](float y) { return 0.01F * std::abs(y); }).crease.ratio(), 2, 0.02);
}

}  // namespace
}  // namespace supple::testing
