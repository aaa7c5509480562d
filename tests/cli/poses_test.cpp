#include <gmock/gmock.h>

#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json.hpp>

#include "author/demo/bear.h"
#include "author/posing/limb_collision.h"
#include "author/posing/posable.h"
#include "base/error.h"
#include "base/file.h"
#include "cli/run_supple.h"
#include "dataset/character.h"
#include "formats/csv/csv.h"
#include "formats/scene_file.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Columns = std::map<std::string, std::vector<float>>;

struct PosesCommand : ::testing::Test {
    TemporaryFolder folder;
    std::string rig = in("rig.fbx");

    void SetUp() override {
        Scene scene = tube_scene(40);
        scene.rotation_limits = {{1, 2, false, -5}, {1, 2, true, 100}, {2, 0, false, 0}, {2, 0, true, 0}};
        write_fbx(rig, scene);
    }

    std::string in(const std::string& name) const { return to_text(folder / name); }

    nlohmann::json poses(std::vector<std::string> options, const std::string& output, int exit_code = 0) const {
        options.insert(options.begin(), {"poses", "--rig", rig, "-o", in(output)});
        return run_supple_json(options, exit_code);
    }

    Columns table(const std::string& config, std::vector<std::string> options) const {
        write_file(in("config.json"), config);
        options.insert(options.end(), {"--config", in("config.json")});
        poses(options, "poses.csv");
        Columns columns;
        for (CsvColumn& column : read_csv(in("poses.csv"))) columns[column.name] = std::move(column.values);
        return columns;
    }

    std::vector<Pose> played(const std::string& animation) const {
        const Motion motion(read_character({rig}), in(animation));
        std::vector<Pose> all;
        for (size_t frame = 0; frame < motion.frame_count(); ++frame) all.push_back(motion.pose_of(frame));
        return all;
    }

    std::vector<Point> skinned(const Pose& pose) const {
        const Rig read = read_character({rig}).rig;
        std::vector<Point> points(read.rest.size());
        deform(read, pose, {}, points);
        return points;
    }
};

TEST_F(PosesCommand, KeepsToTheLimitsAndTheActiveShareAndSpreadsEvenly) {
    const Columns columns = table(R"({"bones": {"bone?": {"rx": [-10, 50], "ty": {"min": 1, "max": 3, "default": 2}}},
                                      "curves": {"wind": [0, 4]}, "ignore": ["bone0", "bone2.ty"]})",
                                  {"--count", "1001", "--active", "40%"});
    ASSERT_THAT(columns, ElementsAre(::testing::Key("bone1.rx"), ::testing::Key("bone1.ty"), ::testing::Key("bone2.rx"),
                                     ::testing::Key("wind")));
    const std::map<std::string, std::array<float, 3>> ranges = {
        {"bone1.rx", {-10, 0, 50}}, {"bone2.rx", {-10, 0, 50}}, {"bone1.ty", {1, 2, 3}}, {"wind", {0, 0, 4}}};
    double active = 0;
    for (const auto& [name, values] : columns) {
        const auto [least, usual, most] = ranges.at(name);
        EXPECT_EQ(values[0], 0) << "the rest pose comes first";
        std::array<int, 8> eighths{};
        for (const float value : std::span(values).subspan(1)) {
            ASSERT_TRUE(value >= least && value <= most) << name;
            if (value != usual) ++eighths.at(static_cast<size_t>((value - least) / (most - least) * 8));
        }
        EXPECT_LE(std::ranges::max(eighths) - std::ranges::min(eighths), 8) << name;
        for (const int count : eighths) active += count;
    }
    EXPECT_NEAR(active / 4000, 0.4, 0.015);
}

TEST_F(PosesCommand, GroupsMoveTogetherAndSweepsComeFirst) {
    const std::string config =
        R"({"bones": {"bone1": {"rx": [0, 90], "rz": [-9, 9]}, "bone2": {"rx": [0, 45]}}, "groups": [["*.rx"]]})";
    Columns columns = table(config, {"--count", "50", "--sweep", "3", "--no-rest-pose"});
    for (size_t frame = 0; frame < 50; ++frame)
        EXPECT_FLOAT_EQ(columns["bone1.rx"][frame], 2 * columns["bone2.rx"][frame]);
    for (auto& [name, values] : columns) values.resize(6);
    EXPECT_THAT(columns["bone1.rx"], ElementsAre(0, 45, 90, 0, 0, 0));
    EXPECT_THAT(columns["bone1.rz"], ElementsAre(0, 0, 0, -9, 0, 9));
    EXPECT_THAT(table(config, {"--count", "9", "--only", "bone1.rz"}), ElementsAre(::testing::Key("bone1.rz")));
}

TEST_F(PosesCommand, InitTakesTheRigsLimitsOrTheRangesOfAnimations) {
    poses({"--init"}, "limits.json");
    const auto bones = nlohmann::json::parse(read_file(in("limits.json")))["bones"];
    EXPECT_EQ(bones.dump(),
              R"({"bone1":{"rx":[-30,30],"ry":[-30,30],"rz":[-5,100]},"bone2":{"ry":[-30,30],"rz":[-30,30]}})");

    write_file(in("config.json"), R"({"bones": {"bone2": {"ry": [0, 70], "tx": [-2, 2]}}})");
    poses({"--config", in("config.json"), "--count", "7", "--sweep", "2"}, "seen.fbx");
    poses({"--init", "--anim", in("seen.fbx")}, "seen.json");
    EXPECT_EQ(nlohmann::json::parse(read_file(in("seen.json")))["bones"].dump(),
              R"({"bone2":{"ry":[0,77],"tx":[-2.4,2.4]}})");
}

TEST_F(PosesCommand, FbxGlbAndTheTableHoldTheSamePosesOfRealRigs) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* name : {"gltf/CesiumMan.glb", "gltf/Fox.glb", "dem-bones/Bone_All.fbx"}) {
        rig = to_text(shared_data() / name);
        poses({"--count", "6", "--start-frame", "101", "--csv", in("poses.csv")}, "poses.fbx");
        poses({"--count", "6"}, "poses.glb");
        const Character character = read_character({rig});
        const Posable posable(character.parts[0].scene);
        Values last = posable.neutral();
        for (const CsvColumn& column : read_csv(in("poses.csv")))
            last[std::ranges::find(posable.names(), column.name) - posable.names().begin()] = column.values[5];
        const std::vector<Point> wanted = skinned(posable.pose(last));
        const float moved = furthest(wanted, character.rig.rest);
        for (const char* file : {"poses.fbx", "poses.glb"}) {
            const std::vector<Pose> all = played(file);
            ASSERT_EQ(all.size(), 6) << name << file;
            EXPECT_LT(furthest(skinned(all[0]), character.rig.rest), 1e-4F * moved) << name << file;
            EXPECT_LT(furthest(skinned(all[5]), wanted), 1e-4F * moved) << name << file;
        }
    }
}

TEST_F(PosesCommand, MirroredRangesGiveMirroredPosesWhateverTheJointsAxes) {
    Scene scene = {.rig = make_tube(), .bone_nodes = {0, 1, 2}, .mesh_nodes = {3}};
    scene.nodes = {{"hips", -1, true},
                   {"arm_l", 0, true, {.translation = {20, 0, 0}, .rotation_degrees = {0, 0, 30}}},
                   {"arm_r", 0, true, {.translation = {-20, 0, 0}, .rotation_degrees = {90, 0, 150}}},
                   {"tube"}};
    const std::vector<Matrix> worlds = stored_world_matrices(scene.nodes);
    for (int bone = 0; bone < 3; ++bone)
        scene.rig.bones[bone] = {scene.nodes[bone].name, bone > 0 ? 0 : -1, glm::inverse(worlds[bone])};
    write_fbx(rig, scene);
    for (const char* attribute : {"rx", "ry", "rz", "tx", "tz"}) {
        write_file(in("config.json"), R"({"mirror": [["_r", "_l"]], "bones": {"arm_l": {")" + std::string(attribute) +
                                          R"(": {"min": 1, "max": 50, "default": 40}}}})");
        poses({"--config", in("config.json"), "--count", "2", "--active", "0"}, "poses.fbx");
        const Pose pose = played("poses.fbx")[1];
        const glm::vec4 point(31, 7, 5, 1), mirror(-1, 1, 1, 1);
        EXPECT_GT(glm::distance(pose.skinning[1] * point, Point(point)), 1) << attribute;
        EXPECT_LT(glm::distance(pose.skinning[1] * point * Point(mirror), pose.skinning[2] * (point * mirror)), 1e-3F)
            << attribute;
    }
}

TEST_F(PosesCommand, OnlyTheLastFrameOfEachHoldIsTrainedOn) {
    const auto written = poses({"--count", "30", "--transition", "4", "--hold", "2", "--after", rig}, "poses.fbx");
    EXPECT_EQ(written["frames"], 40 + 30 * 7);
    const std::vector<Pose> all = played("poses.fbx");
    EXPECT_LT(furthest(skinned(all[17]), skinned(played("rig.fbx")[17])), 1e-3F);
    EXPECT_EQ(all[51].skinning, all[53].skinning);
    const auto step = [&](size_t frame) { return furthest(skinned(all[frame]), skinned(all[frame + 1])); };
    EXPECT_LT(2 * std::max(step(46), step(50)), step(48));

    write_frames(in("poses.pc2"), bulge_tube(make_tube(), all));
    const std::vector<std::string> check = {"check", "--rig", rig, "--clip", in("poses.fbx"), in("poses.pc2")};
    EXPECT_EQ(run_supple_json(check)["frames"], 70);
    poses({"--count", "250"}, "poses.fbx");
    EXPECT_FALSE(exists(folder / "poses.fbx.frames"));
}

TEST_F(PosesCommand, MotionIsSmoothAndCarriesTheWholeCharacterAbout) {
    poses({"--motion", "--count", "600", "--csv", in("motion.csv")}, "motion.fbx");
    const std::vector<Pose> all = played("motion.fbx");
    float farthest = 0, longest_step = 0, sharpest = 0;
    const auto tip = [&](size_t frame) { return all[frame].skinning[2] * glm::vec4(0, 50, 0, 1); };
    for (size_t frame = 2; frame < all.size(); ++frame) {
        farthest = std::max(farthest, glm::length(all[frame].skinning[0][3]));
        longest_step = std::max(longest_step, glm::distance(tip(frame), tip(frame - 1)));
        sharpest = std::max(sharpest, glm::length(tip(frame) - 2.0F * tip(frame - 1) + tip(frame - 2)));
        ASSERT_NEAR(all[frame].skinning[0][1].y, 1, 1e-4F) << "it stays upright";
    }
    EXPECT_GT(farthest, 100);
    EXPECT_LT(sharpest, longest_step / 2);
}

TEST_F(PosesCommand, LimbsThatPassThroughTheBodyAreDrawnAgain) {
    write_fbx(rig, make_bear(24).scene);
    write_file(in("config.json"), R"({"bones": {"*": {"rx": [-80, 80], "rz": [-80, 80]}}})");
    const LimbCollision limbs(read_character({rig}).rig);
    const auto colliding = [&] {
        return std::ranges::count_if(played("poses.fbx"), [&](const Pose& pose) { return limbs.collides(pose); });
    };
    poses({"--config", in("config.json"), "--count", "100"}, "poses.fbx");
    EXPECT_GT(colliding(), 20);
    EXPECT_GT(poses({"--config", in("config.json"), "--count", "100", "--no-collisions"}, "poses.fbx")["redrawn"], 20);
    EXPECT_EQ(colliding(), 0);
}

TEST(LimbCollision, SeesATubeFoldedIntoItselfButNotOneMerelyBent) {
    const Posable posable(std::make_shared<const Scene>(tube_scene(1)));
    const auto collides = [&](float degrees) {
        Values values = posable.neutral();
        values[11] = values[20] = degrees;
        return LimbCollision(posable.scene().rig).collides(posable.pose(values));
    };
    EXPECT_FALSE(collides(80));
    EXPECT_TRUE(collides(150));
}

TEST_F(PosesCommand, ATableOfControlsIsAnInputToTraining) {
    const std::vector<float> flex =
        table(R"({"bones": {"bone1": {"rz": [-40, 40]}}, "curves": {"=flex": [0, 2]}})", {"--count", "150"})["=flex"];
    EXPECT_THAT(read_file(in("poses.csv")), ::testing::StartsWith("frame,\"bone1.rz\",\"'=flex\"\n0,0,0\n"));
    write_file(in("config.json"), R"({"bones": {"bone1": {"rz": [-40, 40]}}})");
    poses({"--config", in("config.json"), "--count", "150", "--seed", "2"}, "poses.fbx");
    for (const std::string animation : {"poses.fbx", "poses.csv"}) {
        const std::vector<Pose> all = played(animation);
        Frames frames;
        for (size_t frame = 0; frame < all.size(); ++frame) {
            std::vector<Point>& points = frames.emplace_back();
            for (const Point& rest : make_tube().rest)
                points.push_back(Point(rest.x, 0, 0) * flex[frame] * std::exp(-rest.y * rest.y / 99) / 9.0F);
            deform(make_tube(), all[frame], points, points);
        }
        write_frames(in("poses.pc2"), frames, {});
        std::vector<std::string> train = {"train",       "--rig",         rig,  "--clip",
                                          in(animation), in("poses.pc2"), "-o", in("a.supple")};
        if (animation == "poses.fbx") train.insert(train.end(), {"--curves", in("poses.csv")});
        const auto validation = run_supple_json(train)["validation"];
        EXPECT_LT(validation["model"]["mean_mm"], 0.05 * validation["skinning"]["mean_mm"].get<double>()) << animation;
        EXPECT_THAT(run_supple_json({"inspect", in("a.supple")})["curves"], ElementsAre("controls.=flex"));
    }
}

TEST_F(PosesCommand, AColumnDrivesTheBlendShapeOfItsNameInAnyCase) {
    Scene scene = tube_scene(2);
    scene.curves = {{"Smile", "tube"}};
    scene.rig.curves = {{"Smile"}};
    scene.rig.blend_shapes = {{0, {{1, {0}, {Point(1, 0, 0)}}}}};
    write_fbx(rig, scene);
    write_file(in("a.csv"), "other,SMILE\n1,0.25\n2,0.75\n");
    EXPECT_THAT(played("a.csv").at(1).curves, ElementsAre(0.75F));
}

TEST_F(PosesCommand, TablesReadAlikeFromAnySpreadsheetOrAreRefused) {
    const auto read = [&](const std::string& text) {
        write_file(in("a.csv"), text);
        const std::vector<CsvColumn> columns = read_csv(in("a.csv"));
        return std::pair(columns.at(0).name, columns.at(0).values);
    };
    for (const char* text :
         {"Frame,\"a,\"\"b\"\n1,0.5\n2,-1\n", "\xef\xbb\xbfsep=;\r\n\"a,\"\"b\";time;\r\n0,5;0;\r\n-1;0,1;\r\n;;\r\n",
          "\"a,\"\"b\"\tc\n 5e-1 \t0\n-1\t0"})
        EXPECT_EQ(read(text), std::pair(std::string("a,\"b"), std::vector{0.5F, -1.0F})) << text;
    for (const char* text :
         {"", "a,b\n", "1,2\n3,4\n", "a,a\n1,2\n", "a,b\n0,5,1\n", "a,b\n,1\n", "a\nnan\n", "frame,a\n1,0\n2,0\n4,0\n"})
        EXPECT_THAT(error_of([&] { read(text); }), ::testing::StartsWith("csv_damaged")) << text;
}

TEST_F(PosesCommand, AFaultInTheConfigIsNamed) {
    const std::pair<const char*, const char*> cases[] = {
        {R"({"bones": {"bone1": {"rx": [0, 1],}}})", "line 1, column 35"},
        {R"({"bones": {"bone1": {"rotateX": [0, 1]}}})", "has no attribute \"rotateX\""},
        {R"({"bones": {"bone1": {"rx": [1, 0]}}})", "\"bone1.rx\" is out of order"},
        {R"({"bones": {"bone1": {"rx": [0, 1,5]}}})", "is no range"},
        {R"({"bones": {"bone1": {"rx": [0, 1]}, "bone1": {}}})", "\"bone1\" is given twice"},
        {R"({"bones": {"bone1": {"sx": [0, 1]}}})", "reaches zero"},
        {R"({"bone": {}})", "is no part of a pose config"},
        {R"({"bones": {"bone1": {"rx": [0, 1]}}, "groups": [["bone2"]]})", "names nothing that is free to move"},
        {R"({"bones": {"tail": {"rx": [0, 1]}}})", "nothing of the rig can move"}};
    for (const auto& [config, message] : cases) {
        write_file(in("config.json"), config);
        EXPECT_THAT(poses({"--config", in("config.json")}, "poses.fbx", 1)["error"]["message"].get<std::string>(),
                    HasSubstr(message));
    }
    EXPECT_FALSE(exists(folder / "poses.fbx"));
}

}  // namespace
}  // namespace supple::testing
