#include <fmt/core.h>

#include <cstdlib>

#include "author/bear.h"
#include "base/error.h"
#include "formats/cache_file.h"
#include "formats/fbx/writer.h"
#include "formats/scene_file.h"
#include "scene/animation.h"
#include "support/files.h"
#include "support/points.h"
#include "support/source.h"

// Blender as an outside judge of the FBX writer. These run when SUPPLE_BLENDER names its program.
namespace supple {
namespace {

class Blender : public ::testing::Test {
protected:
    void SetUp() override {
        if (program_ == nullptr) GTEST_SKIP() << "Set SUPPLE_BLENDER=blender";
    }

    void expect_same_vertices(const Scene& scene) const {
        const auto shared = std::make_shared<const Scene>(scene);
        const Animation animation(shared, shared);
        write_fbx(folder_ / "scene.fbx", scene);
        const auto script = testing::source_folder() / "tests/author/blender_bake.py";
        const std::string command =
            fmt::format(R"("{}" -b --factory-startup --python-exit-code 1 -P "{}" -- "{}" "{}" {} {})", program_,
                        to_text(script), to_text(folder_ / "scene.fbx"), to_text(folder_ / "baked.pc2"),
                        animation.seconds_of(0), animation.frame_count());
        ASSERT_EQ(std::system(command.c_str()), 0);

        const auto cache = open_cache(folder_ / "baked.pc2");
        const glm::mat4 from_blender = change_of_space({1, Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY}, scene.rig.space);
        const float size = testing::farthest_apart(scene.rig.rest, std::vector(scene.rig.rest.size(), Point(0)));
        std::vector<Point> points(cache->layout().vertex_count());
        for (size_t frame = 0; frame < animation.frame_count(); ++frame) {
            cache->read(frame, points);
            for (Point& point : points) point = from_blender * glm::vec4(point, 1);
            const Pose pose = animation.pose_at(animation.seconds_of(frame));
            EXPECT_LT(testing::farthest_apart(points, testing::deformed(scene.rig, pose)), 1e-4 * size)
                << "frame " << frame;
        }
    }

private:
    const char* program_ = std::getenv("SUPPLE_BLENDER");
    testing::TemporaryFolder folder_;
};

TEST_F(Blender, DeformsTheBearAndABlendShapeAsWeDo) {
    Bear bear = make_bear(32);
    Scene& scene = bear.scene;
    scene.takes = {random_poses(bear.limits, 20, scene.frames_per_second, 3)};
    scene.curves = {{"biceps", "bear"}};
    scene.rig.curves = {{"biceps"}};
    scene.rig.blend_shapes = {{0, {bear.muscles[0].bulge}}};
    std::vector<Channel>& channels = scene.takes[0].layers[0].channels;
    Keys swell = channels[0].components[0];
    for (float& value : swell.values) value = std::abs(value) / 10;
    channels.push_back({Property::kCurve, 0, {swell}});
    expect_same_vertices(scene);
}

TEST_F(Blender, DeformsARewrittenMayaCharacterAsWeDo) {
    SKIP_WITHOUT_SHARED_DATA();
    expect_same_vertices(read_scene(testing::shared_data() / "dem-bones/Bone_All.fbx"));
}

}  // namespace
}  // namespace supple
