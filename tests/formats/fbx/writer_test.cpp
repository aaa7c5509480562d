#include "formats/fbx/writer.h"

#include "formats/fbx/reader.h"
#include "formats/fbx/sample.h"
#include "formats/scene_file.h"
#include "support/files.h"
#include "support/points.h"

namespace supple {
namespace {

using namespace supple::testing;

Scene round_trip(const Scene& scene) {
    const TemporaryFolder folder;
    write_fbx(folder / "out.fbx", scene);
    return read_scene(folder / "out.fbx");
}

void expect_to_survive(Scene scene) {
    Scene again = round_trip(scene);
    ASSERT_EQ(again.takes.size(), scene.takes.size());
    EXPECT_EQ(again.default_take, scene.default_take);
    EXPECT_EQ(again.frames_per_second, scene.frames_per_second);
    EXPECT_EQ(change_of_space(again.rig.space, scene.rig.space), Matrix(1));
    EXPECT_EQ(again.bone_nodes, scene.bone_nodes);
    EXPECT_EQ(again.curves.size(), scene.curves.size());
    for (size_t mesh = 0; mesh < scene.rig.meshes.size(); ++mesh)
        EXPECT_EQ(again.rig.meshes.at(mesh).faces.corners, scene.rig.meshes[mesh].faces.corners);
    const float tolerance = 2e-5F * farthest_apart(scene.rig.rest, std::vector(scene.rig.rest.size(), Point(0)));
    EXPECT_LE(farthest_apart(again.rig.rest, scene.rig.rest), tolerance);
    for (size_t index = 0; index < scene.takes.size(); ++index) {
        const Take& take = scene.takes[index];
        EXPECT_EQ(again.takes[index].name, take.name);
        EXPECT_NEAR(again.takes[index].stop_seconds, take.stop_seconds, 1e-9);
        again.default_take = scene.default_take = index;
        for (const double share : {0.0, 0.37, 0.81, 1.3}) {
            const double seconds = std::lerp(take.start_seconds, take.stop_seconds, share);
            EXPECT_LE(farthest_apart(points_at(again, seconds), points_at(scene, seconds)), tolerance) << seconds;
        }
    }
}

TEST(FbxWriter, KeepsInstancesShapesLayersAndEveryKindOfKey) {
    Scene scene = read_fbx("sample.fbx", sample_fbx());
    scene.frames_per_second = 12.5;
    scene.rig.space = {0.3048, Axis::kMinusY, Axis::kPlusX, Axis::kPlusZ};
    scene.rig.skin.dual_quaternion_share.assign(scene.rig.rest.size(), 0.3F);
    Keys keys = scene.takes[0].layers[0].channels[0].components[0];
    keys.segments = {{Interpolation::kCubic, 7, -3, 0.2F, 0.6F}, {Interpolation::kHoldNext}};
    keys.after = {Extrapolation::Kind::kMirror, 2};
    scene.takes[0].layers.push_back({Layer::Blend::kAdd,
                                     {keys.seconds, {0.2F, 0.5F, 1}},
                                     false,
                                     false,
                                     {{Property::kRotation, 1, {Keys(), keys, keys}}, {Property::kCurve, 0, {keys}}}});
    expect_to_survive(scene);
}

TEST(FbxWriter, KeepsAnyName) {
    Scene scene = read_fbx("sample.fbx", sample_fbx());
    scene.nodes[0].name = "a::\"b\"\n\xff";
    scene.nodes[1].name = std::string("c\0\1Model", 8);
    const Scene again = round_trip(scene);
    EXPECT_EQ(again.nodes[0].name, scene.nodes[0].name);
    EXPECT_EQ(again.nodes[1].name, "c_\1Model");
}

TEST(FbxWriter, KeepsRealExports) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const auto& entry : std::filesystem::directory_iterator(shared_data() / "fbx")) {
        const std::string name = entry.path().filename().string();
        if (!name.ends_with(".fbx") || name.find("_7") == std::string::npos) continue;
        SCOPED_TRACE(name);
        expect_to_survive(read_scene(entry.path()));
    }
}

}  // namespace
}  // namespace supple
