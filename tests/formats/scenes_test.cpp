#include <gmock/gmock.h>

#include <array>

#include "base/file.h"
#include "formats/bvh/bvh.h"
#include "formats/fbx/reader.h"
#include "formats/fbx/sample.h"
#include "formats/gltf/reader.h"
#include "formats/samples.h"
#include "formats/scene_file.h"
#include "scene/animation.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/points.h"

// glTF, FBX 6100 and BVH, on files of our own.
namespace supple::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Faults = std::vector<std::array<std::string_view, 3>>;  // a text, its replacement, and part of the error

Scene gltf_with(std::string_view from = "", std::string_view to = "") {
    GltfSample sample;
    sample.json = replaced(sample.json, from, to);
    return read_gltf("a.glb", sample.glb());
}

// A quarter of the way through the take, the tip has turned 22.5 degrees.
void expect_the_sample_take(const Scene& scene) {
    const std::vector<Point> points = points_at(scene, 1.25);
    EXPECT_TRUE(is_near(points[0], {0, 0, 0.25}));
    EXPECT_TRUE(is_near(points[2], {0.9238795, 2.3826834, 0}));
    EXPECT_EQ(scene.rig.curves.at(0).name, "smile");
    EXPECT_EQ(scene.rig.space.metres_per_unit, 1);
    EXPECT_EQ(scene.takes.at(0).name, "move");
    EXPECT_EQ(scene.takes[0].start_seconds, 1);
    EXPECT_EQ(scene.takes[0].stop_seconds, 2);
}

TEST(Gltf, SkinsMorphsAndTurnsTheShorterWayAtASteadySpeed) {
    const Scene scene = gltf_with();
    expect_the_sample_take(scene);
    ASSERT_EQ(scene.rig.meshes.size(), 1);
    EXPECT_EQ(scene.rig.rest.size(), 3);
    EXPECT_THAT(scene.rig.meshes[0].faces.corners, ElementsAre(0, 1, 2, 0, 1, 2));
    EXPECT_EQ(scene.warnings.at(0).code, "settings_assumed");
    EXPECT_TRUE(is_near(points_at(gltf_with("LINEAR", "STEP"), 1.9)[2], {1, 2, 0}));
}

TEST(Gltf, RestsInTheUnitsAndAxesOfItsWorld) {
    const Scene scene = gltf_with(R"("children")", R"("matrix": [0,0,-3,0, 0,3,0,0, -3,0,0,0, 7,0,0,1], "children")");
    EXPECT_TRUE(is_near(scene.rig.rest[2], {7, 6, -3}));
    EXPECT_TRUE(is_near(points_at(scene, 2)[2], {7, 9, 0}));
}

TEST(Gltf, PutsLateKeysOnTheirFrames) {
    GltfSample sample;
    const std::array<float, 2> times{30001.0F / 25, 30002.0F / 25};
    sample.buffer.replace(188, sizeof times, reinterpret_cast<const char*>(times.data()), sizeof times);
    const Scene scene = read_gltf("a.glb", sample.glb());
    EXPECT_EQ(scene.frames_per_second, 25);
    EXPECT_TRUE(is_near(points_at(scene, 30001.0 / 25)[2], {1, 2, 0}));
    EXPECT_TRUE(is_near(points_at(scene, 30002.0 / 25)[2], {0, 3, 0}));
}

TEST(Gltf, FindsItsBufferBesideItself) {
    const TemporaryFolder folder;
    const GltfSample sample;
    write_file(folder / "a.txt", replaced(sample.json, R"({"byteLength")", R"({"uri": "a%20b.bin", "byteLength")"));
    EXPECT_THAT(error_of([&] { read_scene(folder / "a.txt"); }), HasSubstr("needs \"a b.bin\""));
    write_file(folder / "a b.bin", sample.buffer.substr(1));
    EXPECT_THAT(error_of([&] { read_scene(folder / "a.txt"); }), HasSubstr("file_truncated"));
    write_file(folder / "a b.bin", sample.buffer);
    expect_the_sample_take(read_scene(folder / "a.txt"));
}

TEST(Gltf, EachFaultIsNamed) {
    const std::string deep = R"("extras": )" + std::string(5000, '[');
    const Faults faults{
        {R"("2.0")", R"("1.0")", "unsupported_version"},
        {R"("scenes")", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "scenes")", "without Draco"},
        {R"("scenes")", R"("extensionsRequired": ["EXT_other"], "scenes")", "EXT_other"},
        {R"("scenes")", deep, "nested more than 256"},
        {"[0, 2, 0]", "[0, 2,5, 0]", "nodes[0].translation has 4 numbers"},
        {"[0, 2, 0]", "[0, 2 0]", "line 3"},
        {R"("skin": 0)", R"("skin": "0")", "nodes[2].skin is not a whole number"},
        {R"("children": [0])", R"("children": [0, 1])", "cycle"},
        {R"("children": [0])", R"("children": [0, 0])", "second parent"},
        {R"("children")", R"("matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1], "children")", "is not made of"},
        {"[1, 0]", "[1]", "names joint 1"},
        {R"("count": 3)", R"("count": 3000000000)", "passes the end"},
        {R"({"componentType": 5126, "count": 3)", R"({"componentType": 5126, "count": 3000000000)", "gltf_too_large"},
        {R"("input": 4)", R"("input": 7)", "not SCALAR"},
        {"LINEAR", "CUBICSPLINE", "keys need 24"},
        {R"({"byteLength")", R"({"uri": "/a.bin", "byteLength")", "not a path relative"}};
    for (const auto& fault : faults)
        EXPECT_THAT(error_of([&] { gltf_with(fault[0], fault[1]); }), HasSubstr(std::string(fault[2])));
    const std::string whole = GltfSample().glb();
    for (size_t size = 4; size < whole.size(); size += 97)
        EXPECT_THAT(error_of([&] { read_gltf("a.glb", whole.substr(0, size)); }), HasSubstr("file_truncated"));
}

TEST(LegacyFbx, HasSkinsShapesInstancesAndTakes) {
    const Scene scene = read_fbx("a.fbx", sample_legacy_fbx());
    expect_the_sample_take(scene);
    EXPECT_EQ(scene.frames_per_second, 25);
    EXPECT_EQ(scene.rig.meshes.size(), 2);
}

TEST(LegacyFbx, TakesTangentsFromTensionContinuityAndBias) {
    // The blend shape's percentage halfway between the first two of the keys 0, 10 and 40, a second apart.
    const auto halfway = [](const std::string& tcb) {
        const std::string keys =
            "KeyCount: 3 Key: 46186158000,0,U,t,0,0,0,92372316000,10,U,t," + tcb + ",138558474000,40,U,t,0,0,0 ;";
        const std::string text = replaced(sample_legacy_fbx(), "KeyCount: 2\n      Key: 46186158000,0,U", keys);
        return 100 * points_at(read_fbx("a.fbx", text), 1.5)[0].z;
    };
    // There a cubic is at the keys' mean plus an eighth of the difference of its slopes. The chords rise 10 and 30.
    EXPECT_NEAR(halfway("0,0,0"), 5 + (10 - 20) / 8.0, 1e-4);
    EXPECT_NEAR(halfway("0.5,0,0"), 5 + (10 - 10) / 8.0, 1e-4);
    EXPECT_NEAR(halfway("0,0.5,0"), 5 + (10 - 25) / 8.0, 1e-4);
    EXPECT_NEAR(halfway("0,0,0.5"), 5 + (10 - 15) / 8.0, 1e-4);
}

TEST(LegacyFbx, EachFaultIsNamed) {
    const Faults faults{{"KeyCount: 2", "KeyCount: 3", "claims 3 keys"},
                        {"0,L,", "0,X,", "one of the letters"},
                        {"0,L,", "0,5,L,", "no letter"},
                        {"Model::twin", "Model::skin", "name of another object"},
                        {R"("Model::tip", "Model::root")", R"("Model::tip", "Model::gone")", "not in the file"},
                        {",1,2,0", ",1,2", "threes"},
                        {"Takes:", "Other:", "without its Takes"}};
    for (const auto& fault : faults)
        EXPECT_THAT(error_of([&] { read_fbx("a.fbx", replaced(sample_legacy_fbx(), fault[0], fault[1])); }),
                    HasSubstr(std::string(fault[2])));
}

// The last vertex of a rig, in the second frame of a BVH file.
Point played(const Scene& rig, const std::string& text) {
    const Animation animation(std::make_shared<Scene>(rig), std::make_shared<Scene>(read_bvh("a.bvh", text)));
    EXPECT_EQ(animation.frames_per_second(), 30);
    EXPECT_EQ(animation.frame_count(), 2);
    return deformed(rig.rig, animation.pose_at(animation.seconds_of(1))).at(2);
}

// The same character, with its root joint turned 90 degrees about Z, so that X runs along the bone.
Scene rig_with_oriented_joints() {
    Scene scene = gltf_with();
    const Matrix turn(glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1));
    for (size_t bone = 0; bone < 2; ++bone) {
        Placement& placement = scene.nodes[scene.bone_nodes[bone]].placement;
        placement = bone == 0 ? Placement{{0, 0, 0}, {0, 0, 90}} : Placement{{2, 0, 0}};
        scene.rig.bones[bone].inverse_bind = glm::transpose(turn) * scene.rig.bones[bone].inverse_bind;
    }
    return scene;
}

TEST(Bvh, PlaysOnARigWhateverItsUnitsAxesAndJointOrientations) {
    const std::string z_up = replaced(replaced(sample_bvh(), "0 20 0", "0 0 20"), "90 0 0", "0 0 -90");
    for (const Scene& rig : {gltf_with(), rig_with_oriented_joints()})
        for (const std::string& text : {sample_bvh(), z_up}) EXPECT_TRUE(is_near(played(rig, text), {1, 3, 0}));
    const std::string own_axes = replaced(replaced(sample_bvh(), "0 20 0", "20 0 0"), "10.0 0 0 0", "10 0 0 90");
    EXPECT_TRUE(is_near(played(rig_with_oriented_joints(), own_axes), {1, 3, 0}));
}

TEST(Bvh, TurnsAboutItsLastChannelFirst) {
    EXPECT_TRUE(is_near(played(gltf_with(), replaced(sample_bvh(), "90 0 0", "90 0 90")), {1, 2, -1}));
}

TEST(Bvh, EachFaultIsNamed) {
    const Faults faults{{"0 20 0", "5 20 0", "skeleton_mismatch"},
                        {"Frames: 2", "Frames: 3", "2 of the 3 frames"},
                        {"Frames: 2", "Frames: 1", "more than the 1 frames"},
                        {"10.0", "10,0", "line 20"},
                        {"10.0", "nan", "finite number"},
                        {"90 0 0", "90 0", "8 numbers for 9"},
                        {"90 0 0", "90 0 0 0", "more numbers"},
                        {"Xposition", "Wposition", "no kind of channel"},
                        {"}\nMOTION", "MOTION", "out of place"},
                        {"0.0333333", "0", "takes 0 s"}};
    for (const auto& fault : faults)
        EXPECT_THAT(error_of([&] { played(gltf_with(), replaced(sample_bvh(), fault[0], fault[1])); }),
                    HasSubstr(std::string(fault[2])));
}

}  // namespace
}  // namespace supple::testing
