#include "measure/errors.h"

#include <gtest/gtest.h>

#include <numeric>

#include "dataset/memory_cache.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

ErrorFigures skinning_error(const Rig& rig, const std::vector<Pose>& poses, const Frames& truth) {
    const Dataset data(rig, poses, std::make_shared<MemoryCache>(truth));
    Progress silent;
    return measure_errors(data, {skinning_alone(rig)}, silent)[0];
}

TEST(Errors, EqualThoseOfAllDistancesSorted) {
    const Rig rig = make_tube();
    const std::vector<Pose> poses = bend_tube(rig, 150, 1);
    const Frames truth = bulge_tube(rig, poses), skinned = bulge_tube(rig, poses, 0);
    std::vector<double> mm;
    for (size_t frame = 0; frame < poses.size(); ++frame) {
        for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
            mm.push_back(10 * glm::distance(truth[frame][vertex], skinned[frame][vertex]));
        }
    }
    std::sort(mm.begin(), mm.end());
    const auto count = static_cast<double>(mm.size());

    const ErrorFigures figures = skinning_error(rig, poses, truth);
    EXPECT_NEAR(figures.mean_mm, std::accumulate(mm.begin(), mm.end(), 0.0) / count, 1e-5);
    EXPECT_NEAR(figures.rms_mm, std::sqrt(std::inner_product(mm.begin(), mm.end(), mm.begin(), 0.0) / count), 1e-5);
    EXPECT_NEAR(figures.p99_mm / mm[mm.size() * 99 / 100], 1, 0.002);
    EXPECT_NEAR(figures.max_mm, mm.back(), 1e-5);

    limit_threads(1);
    EXPECT_EQ(skinning_error(rig, poses, truth), figures);
    limit_threads(0);
}

TEST(Errors, WeighVerticesByTheSurfaceAroundThem) {
    // Three rings: the middle one touches half of all triangle corners.
    const Rig rig = make_tube(3);
    Frames truth = {rig.rest};
    for (uint32_t side = 0; side < kTubeSides; ++side) truth[0][kTubeSides + side].y += 0.6F;
    const ErrorFigures figures = skinning_error(rig, {rest_pose(rig)}, truth);
    EXPECT_NEAR(figures.mean_mm, 2, 1e-4);
    EXPECT_NEAR(figures.area_mean_mm, 3, 1e-4);
}

TEST(Errors, AreZeroForAPerfectMatch) {
    const Rig rig = make_tube();
    const std::vector<Pose> poses = bend_tube(rig, 3, 1);
    EXPECT_EQ(skinning_error(rig, poses, bulge_tube(rig, poses, 0)),
              ErrorFigures{.vertex_mm = std::vector<float>(400)});
}

}  // namespace
}  // namespace supple::testing
