#include <fmt/core.h>

#include <cstdlib>
#include <glm/gtc/quaternion.hpp>

#include "author/demo/bear.h"
#include "author/posing/pose_files.h"
#include "base/error.h"
#include "formats/cache_file.h"
#include "formats/csv/csv.h"
#include "formats/fbx/writer.h"
#include "formats/scene_file.h"
#include "scene/animation.h"
#include "support/files.h"
#include "support/points.h"
#include "support/source.h"

// Blender as an outside judge of the FBX and glTF writers. These run when SUPPLE_BLENDER names its program.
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
        ASSERT_TRUE(run("blender_bake.py", "scene.fbx", "baked.pc2",
                        fmt::format("{} {}", animation.seconds_of(0), animation.frame_count())));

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

    // The largest difference of any joint's turn in the world, in degrees.
    double joint_error(const Posable& posable, const Sequence& sequence, const char* file) const {
        Findings findings;
        write_poses(folder_ / file, posable, sequence, {}, findings);
        if (!run("blender_joints.py", file, "joints.csv", std::to_string(sequence.frames.size()))) return HUGE_VAL;
        const std::vector<CsvColumn> columns = read_csv(folder_ / "joints.csv");
        const Rig& rig = posable.scene().rig;
        const glm::dmat3 axes(
            change_of_space({rig.space.metres_per_unit, Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY}, rig.space));
        double worst = 0;
        for (size_t frame = 0; frame < sequence.frames.size(); ++frame) {
            const Pose pose = posable.pose(sequence.frames[frame]);
            for (const Joint& joint : posable.joints()) {
                const auto w = std::ranges::find(columns, rig.bones[joint.bone].name + ".w", &CsvColumn::name);
                if (w == columns.end()) return HUGE_VAL;
                const glm::dquat theirs(w[0].values[frame], w[1].values[frame], w[2].values[frame], w[3].values[frame]);
                const glm::dquat ours =
                    glm::quat_cast(glm::transpose(axes) * glm::dmat3(glm::mat3(pose.skinning[joint.bone])) * axes);
                const glm::dquat between = glm::conjugate(ours) * theirs;
                worst = std::max(worst, glm::degrees(2 * glm::length(glm::dvec3(between.x, between.y, between.z))));
            }
        }
        return worst;
    }

private:
    bool run(const char* script, const char* input, const char* output, const std::string& numbers) const {
        const std::string command =
            fmt::format(R"("{}" -b --factory-startup --python-exit-code 1 -P "{}" -- "{}" "{}" {})", program_,
                        to_text(testing::source_folder() / "tests/author" / script), to_text(folder_ / input),
                        to_text(folder_ / output), numbers);
        return std::system(command.c_str()) == 0;
    }

    const char* program_ = std::getenv("SUPPLE_BLENDER");
    testing::TemporaryFolder folder_;
};

TEST_F(Blender, DeformsTheBearAndABlendShapeAsWeDo) {
    Bear bear = make_bear(32);
    bear.scene.curves = {{"belly", "bear"}};
    bear.scene.rig.curves = {{"belly"}};
    bear.scene.rig.blend_shapes = {{0, {{1, {100, 200}, {{0, 0, 5}, {3, 0, 0}}}}}};
    bear.ranges.limits.push_back({"belly", "", 0, 1});
    Posable posable(std::make_shared<const Scene>(bear.scene));
    Findings findings;
    const PoseSpace space = apply_config(bear.ranges, {}, posable, findings);
    const testing::TemporaryFolder folder;
    write_poses(folder / "poses.fbx", posable, {sample_poses(space, posable.neutral(), {.count = 20}, {}).poses}, {},
                findings);
    const Scene scene = read_scene(folder / "poses.fbx");
    expect_same_vertices(scene);
}

TEST_F(Blender, ImportsAThousandGeneratedPosesAsWeMadeThem) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Scene& scene : {make_bear(16).scene, read_scene(testing::shared_data() / "gltf/CesiumMan.glb")}) {
        Posable posable(std::make_shared<const Scene>(scene));
        Findings findings;
        const PoseConfig config = {.limits = {{"*", "rx", -80, 80}, {"*", "ry", -80, 80}, {"*", "rz", -80, 80}}};
        const PoseSpace space = apply_config(config, {}, posable, findings);
        Sequence sequence;
        for (const Values& pose : sample_poses(space, posable.neutral(), {.count = 1000}, {}).poses) sequence.add(pose);
        for (const char* file : {"poses.fbx", "poses.glb"}) {
            const double degrees = joint_error(posable, sequence, file);
            EXPECT_LT(degrees, 0.01) << file;
            RecordProperty(scene.rig.meshes[0].name + " " + file, fmt::format("{}", degrees));
        }
    }
}

TEST_F(Blender, DeformsARewrittenMayaCharacterAsWeDo) {
    SKIP_WITHOUT_SHARED_DATA();
    expect_same_vertices(read_scene(testing::shared_data() / "dem-bones/Bone_All.fbx"));
}

}  // namespace
}  // namespace supple
