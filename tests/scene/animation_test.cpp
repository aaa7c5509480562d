#include "scene/animation.h"

#include "scene/binding.h"
#include "support/errors.h"
#include "support/points.h"

namespace supple {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;
using testing::is_near;
using ::testing::StartsWith;

const Space kMetresZUp{1, Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY};

Keys ramp(float to) { return {std::make_shared<const std::vector<double>>(std::vector{2.0, 3.0}), {0, to}}; }

// Up along Y, in centimetres. From 2 s to 3 s the elbow turns a quarter about Z.
Scene arm(const char* file) {
    Scene scene{.file = file,
                .nodes = {{"group"},
                          {"shoulder", 0, true, {{0, 100, 0}}},
                          {"elbow", 1, true, {{0, 30, 0}}},
                          {"hand", 2, true, {{0, 20, 0}}}}};
    scene.takes = {{"bend", 2, 3, {Layer{.channels = {{Property::kRotation, 2, {Keys(), Keys(), ramp(90)}}}}}}};
    return scene;
}

Animation play(Scene character, Scene animated, const AnimationOptions& options = {}) {
    if (character.rig.bones.empty()) bind_meshes(character, {});
    return {std::make_shared<Scene>(std::move(character)), std::make_shared<Scene>(std::move(animated)), options};
}

// Of a point 10 cm beyond the hand and 5 cm in front of it.
::testing::AssertionResult bends_the_arm(const Scene& animated) {
    return is_near(play(arm("rig"), animated).pose_at(3).skinning[2] * glm::vec4(0, 160, 5, 1), {-30, 130, 5});
}

TEST(Animation, CountsFramesOnTheFilesOwnClock) {
    const Animation animation = play(arm("rig"), arm("clip"));
    EXPECT_EQ(animation.frame_count(), 31);
    EXPECT_DOUBLE_EQ(animation.seconds_of(15), 2.5);
    EXPECT_EQ(play(arm("rig"), arm("clip"), {"bend", 12}).frame_count(), 13);
}

TEST(Animation, RefusesAnUnknownTakeAndAnAbsurdRate) {
    EXPECT_THAT(error_of([] { play(arm("rig"), arm("clip"), {"walk"}); }),
                AllOf(StartsWith("no_such_take"), HasSubstr("\"bend\"")));
    for (const double rate : {-1.0, 1e12, double{NAN}})
        EXPECT_THAT(error_of([&] { play(arm("rig"), arm("clip"), {"", rate}); }), StartsWith("bad_frame_range"));
}

TEST(Animation, RefusesAPoseThatOverflows) {
    Scene clip = arm("clip");
    clip.nodes[1].placement.scale = clip.nodes[2].placement.scale = glm::dvec3(1e30);
    EXPECT_THAT(error_of([&] { play(arm("rig"), clip).pose_at(2); }),
                AllOf(StartsWith("pose_not_finite"), HasSubstr("elbow")));
}

TEST(Matching, TakesUnitsAndAxesThatWereChangedAboveTheSkeleton) {
    Scene clip = arm("clip");
    clip.rig.space = kMetresZUp;
    clip.nodes[0].placement = {{}, {90, 0, 0}, glm::dvec3(0.01)};
    EXPECT_TRUE(bends_the_arm(clip));
}

TEST(Matching, TakesUnitsThatWereChangedInEveryJoint) {
    Scene clip = arm("clip");
    clip.rig.space = kMetresZUp;
    clip.nodes[0].placement.rotation_degrees.x = 90;
    for (Node& node : clip.nodes) node.placement.translation /= 100;
    EXPECT_TRUE(bends_the_arm(clip));
}

TEST(Matching, TakesAxesThatWereChangedInEveryJoint) {
    Scene clip = arm("clip");
    clip.rig.space = kMetresZUp;
    for (Node& node : clip.nodes) node.placement.translation = {0, 0, node.placement.translation.y / 100};
    clip.takes[0].layers[0].channels[0].components = {Keys(), ramp(-90), Keys()};
    EXPECT_TRUE(bends_the_arm(clip));
}

TEST(Matching, TakesBlendersScaleOfAHundred) {
    Scene clip = arm("clip");
    clip.nodes[0].placement.scale = glm::dvec3(100);
    for (Node& node : clip.nodes) node.placement.translation /= 100;
    EXPECT_TRUE(bends_the_arm(clip));
}

TEST(Matching, LetsAMissingBoneFollowItsParentAndReportsIt) {
    Scene clip = arm("clip");
    clip.nodes.pop_back();
    EXPECT_TRUE(bends_the_arm(clip));
    EXPECT_THAT(play(arm("rig"), clip).missing_bones(), ElementsAre("hand"));
}

TEST(Matching, TellsNamesakesApartByKindAndParent) {
    Scene clip = arm("clip");
    clip.nodes.push_back({"elbow", 1, false});
    clip.nodes.push_back({"hand", 0, true});
    EXPECT_TRUE(bends_the_arm(clip));
}

TEST(Matching, RefusesNamesakesUnderOneParentUnlessTheFileIsTheRigsOwn) {
    Scene twins = arm("twins");
    twins.nodes.push_back({"hand", 2, true});
    EXPECT_THAT(error_of([&] { play(arm("rig"), twins); }), AllOf(StartsWith("ambiguous_name"), HasSubstr("\"hand\"")));
    EXPECT_THAT(error_of([&] { play(twins, arm("clip")); }), StartsWith("ambiguous_name"));
    EXPECT_EQ(play(twins, twins).pose_at(2).skinning.size(), 4);
}

TEST(Matching, RefusesAnotherSkeletonAndShowsBothSetsOfNames) {
    Scene clip = arm("clip");
    for (size_t node = 1; node < clip.nodes.size(); ++node) clip.nodes[node].name.insert(0, "ns:");
    EXPECT_THAT(error_of([&] { play(arm("rig"), clip); }),
                AllOf(StartsWith("no_matching_bones"), HasSubstr("\"elbow\""), HasSubstr("\"ns:elbow\"")));
}

TEST(Matching, FindsCurvesByNameAndMeshAndRestsTheOthers) {
    Scene rig = arm("rig"), clip = arm("clip");
    rig.curves = {{"smile", "face"}, {"smile", "beard"}, {"blink", "face"}};
    bind_meshes(rig, {});
    rig.rig.curves = {{"face.smile"}, {"beard.smile", 0.25F}, {"blink"}};
    clip.curves = {{"blink", "", 0.5F}, {"smile", "face"}};
    clip.takes[0].layers[0].channels.push_back({Property::kCurve, 1, {ramp(1)}});
    const Animation animation = play(rig, clip);
    EXPECT_THAT(animation.pose_at(3).curves, ElementsAre(1, 0.25F, 0.5F));
    EXPECT_THAT(animation.missing_curves(), ElementsAre("beard.smile"));
}

}  // namespace
}  // namespace supple
