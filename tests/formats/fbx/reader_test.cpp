#include "formats/fbx/reader.h"

#include <fmt/core.h>

#include <bit>

#include "base/file.h"
#include "formats/fbx/sample.h"
#include "formats/scene_file.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/points.h"

namespace supple {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using namespace supple::testing;

// At 2 s: the instance on the tip, the skinned triangle, the other instance.
const std::vector<Point> kExpected = {{11, 5, 100}, {10, 6, 100}, {10, 5, 101}, {0, 0, 4}, {6, 0, 0},
                                      {10, 5, 1},   {1, 0, 0},    {0, 1, 0},    {0, 0, 1}};

Scene read_with(std::string_view from, std::string_view to) {
    return read_fbx("sample.fbx", replaced(sample_fbx(), from, to));
}

// The tip's X between the keys 0, 10, 40, when all three have these attributes.
double tip_x(double seconds, int flags, float first = 0, float second = 0, uint32_t third = 0) {
    const std::string text = replaced(sample_fbx(), "{ a: 4 }", fmt::format("{{ a: {} }}", flags));
    const std::string data =
        fmt::format("{{ a: {},{},{},0 }}", std::bit_cast<int32_t>(first), std::bit_cast<int32_t>(second), third);
    return points_at(read_fbx("sample.fbx", replaced(text, "{ a: 0,0,0,0 }", data)), seconds)[5].x;
}

TEST(FbxReader, ReadsSkinsInstancesShapesAndATake) {
    const Scene scene = read_fbx("sample.fbx", sample_fbx());
    EXPECT_THAT(scene.rig.bones, ElementsAre(Field(&Bone::name, "root"), Field(&Bone::name, "tip"),
                                             Field(&Bone::name, "left"), Field(&Bone::name, "right")));
    EXPECT_THAT(scene.rig.meshes[1].faces.corners, ElementsAre(0, 1, 2));
    EXPECT_THAT(scene.rig.curves, ElementsAre(Field(&Curve::rest_value, 0.5F)));
    EXPECT_EQ(scene.takes.at(0).start_seconds, 1);
    EXPECT_EQ(scene.takes.at(0).stop_seconds, 3);
    EXPECT_TRUE(scene.warnings.empty());
    EXPECT_EQ(farthest_apart(points_at(scene, 2), kExpected), 0);
}

TEST(FbxReader, ReadsEveryBinaryEncodingAlike) {
    for (int bits = 0; bits < 8; ++bits) {
        const std::string bytes =
            to_binary(sample_fbx(), {(bits & 1) != 0 ? 7500 : 7400, (bits & 2) != 0, (bits & 4) != 0});
        EXPECT_EQ(farthest_apart(points_at(read_fbx("sample.fbx", bytes), 2), kExpected), 0) << bits;
    }
}

TEST(FbxReader, ReadsTextAsEditorsSaveIt) {
    for (const std::string_view line_end : {"\r\n", "\r", " ; note\n\n"}) {
        std::string text = "\xef\xbb\xbf";
        for (const char letter : replaced(sample_fbx(), "0,5,1 }", "0,\n+5.0e0 , 1 }"))
            text += letter == '\n' ? line_end : std::string_view(&letter, 1);
        EXPECT_EQ(farthest_apart(points_at(read_fbx("sample.fbx", text), 2), kExpected), 0);
    }
}

TEST(FbxReader, KnowsARootNodeThatIsNotNumberZero) {
    const std::string text = replaced(sample_fbx(), "Objects:", "Documents: { Document: 7 { RootNode: 99 } } Objects:");
    EXPECT_TRUE(read_fbx("sample.fbx", replaced(text, "\"OO\",1,0", "\"OO\",1,99")).warnings.empty());
}

TEST(FbxReader, KeepsNamesAsTheyAre) {
    EXPECT_EQ(read_with("Model::tip", "Model::ns::a; &quot;b&quot; {\xff}").nodes[1].name, "ns::a; \"b\" {\xff}");
}

TEST(FbxReader, AppliesPreRotationOnlyWhereRotationIsActive) {
    const Scene scene = read_with(R"("RotationActive", "bool", "", "",0)", R"("RotationActive", "bool", "", "",1)");
    EXPECT_TRUE(is_near(points_at(scene, 2)[5], {-5, 10, 1}));
}

TEST(FbxReader, TakesAComponentWithoutACurveFromItsCurveNode) {
    const Scene scene = read_with(R"(::T", "" { })", R"(::T", "" { Properties70: { P: "d|Y", "Number", "", "A",9 } })");
    EXPECT_TRUE(is_near(points_at(scene, 2)[5], {10, 9, 1}));
}

TEST(FbxReader, ReadsEveryKindOfKey) {
    EXPECT_EQ(tip_x(1.5, 0x2), 0);
    EXPECT_EQ(tip_x(1.5, 0x102), 10);
    EXPECT_EQ(tip_x(1.5, 0x4), 5);
    // Halfway between keys a second apart, a cubic is at their mean plus an eighth of the difference of its slopes.
    EXPECT_NEAR(tip_x(1.5, 0x408, 16, -8), 5 + (16 + 8) / 8.0, 1e-4);
    EXPECT_NEAR(tip_x(1.5, 0x2108), 5 + (10 - 20) / 8.0, 1e-4);
    EXPECT_NEAR(tip_x(1.5, 0x6108), 5 + (0 - 20) / 8.0, 1e-4);
    EXPECT_NEAR(tip_x(1.5, 0x208, 0.5F), 5 + (5 - 10) / 8.0, 1e-4);
    EXPECT_NEAR(tip_x(1.8, 0x3000408, 0, 0, 8999U | 1000U << 16U), 5, 1e-2);
}

TEST(FbxReader, ReadsUnitsAxesAndFrameRates) {
    const Scene scene = read_with(
        R"("UpAxis", "int", "Integer", "",1)",
        R"("UpAxis","","","",2 P: "FrontAxis","","","",1 P: "FrontAxisSign","","","",-1 P: "UnitScaleFactor","","","",2.54)");
    EXPECT_EQ(scene.rig.space.up, Axis::kPlusZ);
    EXPECT_EQ(scene.rig.space.front, Axis::kMinusY);
    EXPECT_DOUBLE_EQ(scene.rig.space.metres_per_unit, 0.0254);
    for (const auto& [mode, rate] :
         {std::pair("10", 25.0), {"13", 23.976}, {"17", 59.94}, {R"(14 P: "CustomFrameRate","","","",12.5)", 12.5}})
        EXPECT_NEAR(read_with("\"\",11", fmt::format("\"\",{}", mode)).frames_per_second, rate, 1e-3);
}

TEST(FbxReader, ReadsTheNewerTick) {
    const Scene scene = read_with("1003", "1004 OtherFlags: { TCDefinition: 0 }");
    EXPECT_DOUBLE_EQ(scene.takes[0].start_seconds, 46186158000 / 141120000.0);
}

TEST(FbxReader, TakesTheRangeFromTheKeysWhereNoneIsGiven) {
    const Scene scene = read_fbx("sample.fbx", replaced(replaced(sample_fbx(), "LocalStart", "A"), "LocalStop", "B"));
    EXPECT_EQ(scene.takes[0].start_seconds, 1);
    EXPECT_EQ(scene.takes[0].stop_seconds, 3);
}

TEST(FbxReader, PassesOverAnEmptyTakeForTheDefault) {
    EXPECT_EQ(read_with("  AnimationStack:", R"(AnimationStack: 50, "AnimStack::empty", "" { } AnimationStack:)")
                  .default_take,
              1);
}

TEST(FbxReader, PlaysAWeightedLayerUnlessItIsMuted) {
    for (const auto& [muted, x] : {std::pair(0, 15.0F), {1, 10}}) {
        const std::string layer = fmt::format(
            R"(AnimationLayer: 50, "", "" {{ Properties70: {{ P: "Weight","","","",50 P: "Mute","","","",{} }} }} AnimationLayer:)",
            muted);
        const std::string text = replaced(replaced(sample_fbx(), "AnimationLayer:", layer), R"("d|X")",
                                          R"("d|X" C: "OO",50,40 C: "OO",42,50)");
        EXPECT_EQ(points_at(read_fbx("sample.fbx", text), 2)[5].x, x);
    }
}

TEST(FbxReader, WarnsOfKeysThatItDoesNotPlay) {
    EXPECT_THAT(read_with("2, \"Lcl Translation\"", "2, \"RotationPivot\"").warnings,
                ElementsAre(Field(&Warning::code, "animation_ignored")));
}

TEST(SceneFile, GoesByContentAndNamesWhatElseAFileIs) {
    const TemporaryFolder folder;
    write_file(folder / "rig.bin", sample_fbx());
    EXPECT_EQ(read_scene(folder / "rig.bin").format, "FBX 7400, text");
    write_file(folder / "cache.fbx", "Ogawa");
    EXPECT_THAT(error_of([&] { read_scene(folder / "cache.fbx"); }),
                AllOf(HasSubstr("cache.fbx"), HasSubstr("Alembic")));
}

}  // namespace
}  // namespace supple
