#include <gmock/gmock.h>

#include <fstream>
#include <glm/common.hpp>
#include <sstream>

#include "formats/scene_file.h"
#include "scene/animation.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/points.h"

// Files that Maya, 3ds Max and Blender exported, against the frames that the same programs wrote as OBJ.
namespace supple {
namespace {

using testing::deformed;
using ::testing::HasSubstr;
using testing::shared_data;

std::shared_ptr<const Scene> load(const std::string& name) {
    return std::make_shared<Scene>(read_scene(shared_data() / name));
}

std::vector<Point> obj_points(const std::string& name) {
    std::ifstream file(shared_data() / "fbx" / name);
    std::vector<Point> points;
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("v ")) continue;
        Point& point = points.emplace_back();
        std::istringstream(line.substr(2)) >> point.x >> point.y >> point.z;
    }
    return points;
}

// The farthest that a point of either set lies from the other set, as a share of the diagonal of `expected`.
float mismatch(const std::vector<Point>& found, const std::vector<Point>& expected) {
    Point low(INFINITY), high(-INFINITY);
    for (const Point& point : expected) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    float worst = 0;
    for (const auto& [from, to] : {std::pair(&found, &expected), std::pair(&expected, &found)}) {
        for (const Point& point : *from) {
            float nearest = INFINITY;
            for (const Point& other : *to) nearest = std::min(nearest, glm::distance(point, other));
            worst = std::max(worst, nearest);
        }
    }
    return worst / glm::distance(low, high);
}

TEST(FbxExports, MatchTheFramesOfTheProgramsThatWroteThem) {
    SKIP_WITHOUT_SHARED_DATA();
    std::ifstream table(shared_data() / "fbx/cases.tsv");
    std::string line;
    std::getline(table, line);
    size_t checked = 0;
    while (std::getline(table, line)) {
        SCOPED_TRACE(line);
        std::istringstream row(line);
        std::string file, take, seconds, obj;
        for (std::string* cell : {&file, &take, &seconds, &obj}) std::getline(row, *cell, '\t');
        const auto scene = load("fbx/" + file);
        const Pose pose = Animation(scene, scene, {take}).pose_at(std::stod(seconds));
        EXPECT_LT(mismatch(deformed(scene->rig, pose), obj_points(obj)), 1e-3);
        ++checked;
    }
    EXPECT_GE(checked, 92);
}

// 3ds Max weights its automatic tangents with 0.3332. Version 6100 stores no weights for those, which means a third.
std::shared_ptr<const Scene> with_weights_of_a_third(const std::string& name) {
    const auto scene = std::make_shared<Scene>(*load(name));
    for (Channel& channel : scene->takes.at(0).layers.at(0).channels) {
        for (Keys& keys : channel.components) {
            for (Segment& segment : keys.segments) {
                for (float* weight : {&segment.start_weight, &segment.end_weight})
                    if (std::abs(*weight - Segment::kUnweighted) < 1.1e-4) *weight = Segment::kUnweighted;
            }
        }
    }
    return scene;
}

TEST(FbxExports, MoveAlikeBetweenKeysInVersions6100And7500) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto old = with_weights_of_a_third("fbx/max_transformed_skin_6100_binary.fbx");
    const auto recent = with_weights_of_a_third("fbx/max_transformed_skin_7500_binary.fbx");
    const Animation theirs(old, old), ours(recent, recent);
    ASSERT_EQ(theirs.frame_count(), ours.frame_count());
    for (size_t frame = 0; frame < ours.frame_count(); ++frame) {
        const double seconds = ours.seconds_of(frame) + 0.01;
        EXPECT_LT(testing::farthest_apart(deformed(old->rig, theirs.pose_at(seconds)),
                                          deformed(recent->rig, ours.pose_at(seconds))),
                  0.001)
            << frame;
    }
}

TEST(FbxExports, MatchInTheirStoredPose) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const auto& [name, version] : {std::pair<std::string, std::string>("blender_293_half_skinned", "7400"),
                                        {"maya_advanced_skinned_pivot", "7700"}}) {
        const auto scene = load(std::string("fbx/").append(name).append("_").append(version).append("_binary.fbx"));
        EXPECT_LT(mismatch(deformed(scene->rig, stored_pose(*scene)), obj_points(name + ".obj")), 1e-3) << name;
    }
}

TEST(FbxExports, BindWithoutABindPoseOrWithoutClusterMatrices) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const std::string lack : {"bind", "link"}) {
        const auto scene = load("fbx/synthetic_sausage_wiggle_no_" + lack + "_7500_ascii.fbx");
        const Pose pose = Animation(scene, scene).pose_at(0.75);
        EXPECT_LT(mismatch(deformed(scene->rig, pose), obj_points("maya_game_sausage_wiggle_18.obj")), 1e-3) << lack;
        EXPECT_EQ(scene->warnings.size(), lack == "link" ? 1 : 0);
    }
}

TEST(FbxExports, PlayTheTakeOfAnotherFile) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto rig = load("fbx/maya_game_sausage_7500_binary_wiggle.fbx");
    const Animation spin(rig, load("fbx/maya_game_sausage_7500_ascii_spin.fbx"));
    EXPECT_LT(mismatch(deformed(rig->rig, spin.pose_at(1.125)), obj_points("maya_game_sausage_spin_7.obj")), 1e-3);
}

TEST(FbxExports, JoinMayasSkinAndAnimationAsItsWholeSceneDoes) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto whole = load("dem-bones/Bone_All.fbx"), skin = load("dem-bones/Bone_Skin.fbx");
    const Animation together(whole, whole), apart(skin, load("dem-bones/Bone_Trans.fbx"));
    ASSERT_EQ(together.frame_count(), apart.frame_count());
    const double seconds = together.seconds_of(250);
    // The two skins have different weights, so one of them takes both poses.
    EXPECT_LT(mismatch(deformed(whole->rig, apart.pose_at(seconds)), deformed(whole->rig, together.pose_at(seconds))),
              1e-3);
    EXPECT_EQ(load("dem-bones/Bone_Geom.fbx")->rig.rest.size(), whole->rig.rest.size());
}

TEST(FbxExports, AllGiveASoundRigOrNameTheirOldVersion) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const auto& entry : std::filesystem::directory_iterator(shared_data() / "fbx")) {
        if (entry.path().extension() != ".fbx") continue;
        const std::string name = entry.path().filename().string();
        SCOPED_TRACE(name);
        const std::string error = testing::error_of([&] { read_scene(entry.path()); });
        if (name.find("_5000_") != std::string::npos) {
            EXPECT_THAT(error, HasSubstr("version 5000"));
            continue;
        }
        ASSERT_EQ(error, "no error");
        const Rig rig = read_scene(entry.path()).rig;
        for (size_t bone = 0; bone < rig.bones.size(); ++bone)
            EXPECT_LT(rig.bones[bone].parent, static_cast<int>(bone));
        for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
            float sum = 0;
            for (uint32_t i = rig.skin.starts[vertex]; i < rig.skin.starts[vertex + 1]; ++i)
                sum += rig.skin.influences[i].weight;
            ASSERT_NEAR(sum, 1, 1e-5);
        }
    }
}

}  // namespace
}  // namespace supple
