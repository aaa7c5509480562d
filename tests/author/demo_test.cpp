#include "author/demo.h"

#include <map>

#include "author/bear.h"
#include "base/file.h"
#include "base/parallel.h"
#include "formats/cache_file.h"
#include "formats/scene_file.h"
#include "scene/animation.h"
#include "scene/triangles.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/points.h"

namespace supple {
namespace {

using namespace supple::testing;

DemoFiles write_tiny(const std::filesystem::path& folder, uint64_t seed = 1) {
    Progress progress;
    return write_demo(folder, {20, 70, 9, seed}, progress);
}

TEST(Bear, IsOneClosedSurfaceFacingOutwardsWithFourInfluences) {
    const Rig rig = make_bear(DemoOptions().resolution).scene.rig;
    EXPECT_NEAR(static_cast<double>(rig.rest.size()), 5000, 1000);
    EXPECT_EQ(rig.bones.size(), 18);
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    double litres = 0;
    for (const auto& [a, b, c] : triangles(rig)) {
        for (const auto& edge : {std::pair(a, b), {b, c}, {c, a}}) ++edges[edge];
        litres += glm::dot(rig.rest[a], glm::cross(rig.rest[b], rig.rest[c])) / 6000;
    }
    EXPECT_GT(litres, 50);
    for (const auto& [edge, uses] : edges) ASSERT_TRUE(uses == 1 && edges.contains({edge.second, edge.first}));
    EXPECT_EQ(rig.rest.size() + edges.size() / 3 - edges.size() / 2, 2) << "Euler's formula for a sphere";
    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex)
        ASSERT_LE(rig.skin.starts[vertex + 1] - rig.skin.starts[vertex], 4);
}

TEST(Poses, StartAtRestAndSpanTheirLimits) {
    const std::vector<JointLimits> limits = {{0, {-10, 0, 0}, {30, 0, 0}}};
    for (const auto make : {random_poses, swaying_motion}) {
        const std::vector<float> angles = make(limits, 300, 30, 5).layers[0].channels[0].components[0].values;
        EXPECT_EQ(angles[0], 0);
        EXPECT_NEAR(std::ranges::min(angles), -8.5, 1.5);
        EXPECT_NEAR(std::ranges::max(angles), 28.5, 1.5);
        for (size_t frame = 1; make == swaying_motion && frame < angles.size(); ++frame)
            ASSERT_NEAR(angles[frame], angles[frame - 1], 5);
    }
}

TEST(SoftSkin, LeavesTheRestPoseAndARigidMotionAlone) {
    const Bear bear = make_bear(24);
    const Rig& rig = bear.scene.rig;
    const SoftSkin soft_skin(rig, bear.muscles, bear.smoothing_cm);
    Pose pose = rest_pose(rig);
    EXPECT_LT(farthest_apart(soft_skin.deform(pose), rig.rest), 1e-4);
    pose.skinning.assign(rig.bones.size(), SkinningMatrix({0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {5, 6, 7}));
    EXPECT_LT(farthest_apart(soft_skin.deform(pose), deformed(rig, pose)), 1e-3);
}

TEST(Demo, WritesClipsWhoseCachesAreTheSoftSkinOfTheirAnimations) {
    const TemporaryFolder folder;
    const DemoFiles files = write_tiny(folder.path());
    const auto character = std::make_shared<const Scene>(read_scene(files.rig));
    EXPECT_TRUE(character->warnings.empty());
    const Bear bear = make_bear(20);
    const SoftSkin soft_skin(bear.scene.rig, bear.muscles, bear.smoothing_cm);
    for (const auto& [animated, cached, frames] :
         {std::tuple(files.train_animation, files.train_cache, 70U), {files.test_animation, files.test_cache, 9U}}) {
        const auto clip = std::make_shared<const Scene>(read_scene(animated));
        const Animation animation(std::make_shared<const Scene>(bear.scene), clip);
        const auto cache = open_cache(cached);
        ASSERT_EQ(animation.frame_count(), frames);
        ASSERT_EQ(cache->layout().frame_count, frames);
        std::vector<Point> truth(cache->layout().vertex_count());
        cache->read(0, truth);
        EXPECT_LT(farthest_apart(truth, character->rig.rest), 1e-4);
        cache->read(frames - 1, truth);
        const Pose pose = animation.pose_at(animation.seconds_of(frames - 1));
        EXPECT_LT(farthest_apart(truth, soft_skin.deform(pose)), 1e-3);
        const auto skinned =
            deformed(character->rig, Animation(character, clip).pose_at(animation.seconds_of(frames - 1)));
        EXPECT_LT(farthest_apart(skinned, deformed(bear.scene.rig, pose)), 1e-3);
        EXPECT_GT(farthest_apart(skinned, truth), 0.5);
    }
}

TEST(Demo, DependsOnItsSeedAndNotOnThreads) {
    const TemporaryFolder folder;
    const DemoFiles first = write_tiny(folder / "first");
    limit_threads(1);
    const DemoFiles second = write_tiny(folder / "second");
    limit_threads(0);
    for (const auto file : {&DemoFiles::rig, &DemoFiles::train_animation, &DemoFiles::train_cache})
        EXPECT_TRUE(read_file(first.*file) == read_file(second.*file)) << first.*file;
    EXPECT_FALSE(read_file(first.train_cache) == read_file(write_tiny(folder / "third", 2).train_cache));
}

TEST(Demo, RefusesAResolutionThatCannotShowTheBear) {
    Progress progress;
    const TemporaryFolder folder;
    EXPECT_THAT(error_of([&] { write_demo(folder.path(), {.resolution = 3}, progress); }),
                ::testing::StartsWith("bad_demo_options"));
}

}  // namespace
}  // namespace supple
