// The command check, the options that override its repairs, and the project file.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "base/file.h"
#include "cli/run_supple.h"
#include "support/caches.h"
#include "support/source.h"
#include "support/tube_export.h"

namespace supple::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

struct CheckCommand : ::testing::Test {
    TemporaryFolder folder;
    TubeExport files;
    std::string rig = to_text(folder / "rig.fbx"), anim = to_text(folder / "anim.fbx"),
                cache = to_text(folder / "sim.pc2");
    std::string model = to_text(folder / "tube.supple"), project = to_text(folder / "supple.toml");

    json run(Words words, const Words& options = {}, int exit_code = 0) const {
        files.write(folder);
        words.insert(words.end(), {"--rig", rig, "--clip", anim, cache});
        words.insert(words.end(), options.begin(), options.end());
        return run_supple_json(words, exit_code);
    }

    Words codes(const Words& options = {}, int exit_code = 0) const {
        const json result = run({"check"}, options, exit_code);
        Words found;
        for (const json& finding : result.at("findings"))
            found.push_back(finding["severity"].get<std::string>() + " " + finding["code"].get<std::string>());
        return found;
    }

    double skinning_mm(const Words& options = {}) const { return run({"eval", model}, options)["skinning"]["mean_mm"]; }

    std::string project_error(const std::string& text) const {
        write_file(project, text);
        const json error = run_supple_json({"train", "--project", project}, 1)["error"];
        EXPECT_EQ(error["code"], "bad_project");
        return error["message"];
    }
};

TEST_F(CheckCommand, ListsBrokenFramesAndLeavesOutMore) {
    files.frames[7][0].x = files.frames[8][3].y = NAN;
    const json result = run({"check"}, {"--exclude-frames", "0,50:"});
    EXPECT_EQ(result["frames"], 47);
    EXPECT_EQ(result["findings"][0]["frames"], json({7, 8}));
    EXPECT_THAT(result["findings"][0]["message"], AllOf(HasSubstr("left out: 7:8"), HasSubstr("vertex 0 of mesh")));
    EXPECT_THAT(codes({"--frames", "6:8"}, 1), ElementsAre("error cache_not_finite"));
    EXPECT_THAT(codes({"--exclude-frames", "0:"}, 1), ElementsAre("error no_frames_left"));
}

TEST_F(CheckCommand, ReportsEveryClipAndStopsTraining) {
    files.frames = TubeExport(false, 2).frames;
    EXPECT_THAT(codes({"--clip", anim, cache + ".missing"}, 1),
                ElementsAre("error wrong_animation", HasSubstr("error file_")));
    EXPECT_EQ(run({"train", "-o", model}, {}, 1)["error"]["code"], "wrong_animation");
    EXPECT_FALSE(std::filesystem::exists(model));
}

TEST_F(CheckCommand, OptionsOverrideTheRepairs) {
    files.move_points([](Point point, size_t) { return Point(point.x, -point.z, point.y + 20) / 100.0F; });
    EXPECT_THAT(codes(), ElementsAre("info cache_units", "info cache_axes", "info cache_offset"));
    EXPECT_THAT(codes({"--align", "0,-20,0", "--cache-units", "m", "--cache-axes", "x,z,-y"}),
                ElementsAre("info cache_units", "info cache_axes", "info cache_aligned"));
    EXPECT_THAT(codes({"--align", "none"}), Contains("warning cache_offset"));
    EXPECT_THAT(codes({"--cache-units", "cm"}, 1), Contains("error cache_transformed"));
    EXPECT_THAT(codes({"--cache-axes", "-x,y,z"}, 1), Contains("error cache_mismatch"));
    EXPECT_THAT(codes({"--frame-offset", "-1"}, 1), Contains("error wrong_animation"));
    EXPECT_THAT(codes({"--cache-fps", "60", "--frame-offset", "0"}, 1), Contains("error wrong_animation"));
    EXPECT_THAT(codes({"--namespace", "hero"}, 1), Contains("error no_such_namespace"));
    files.move_points([](Point point, size_t frame) { return point + Point(0.05 * static_cast<double>(frame), 0, 0); });
    EXPECT_THAT(codes({"--root-motion", "keep"}), Contains("warning root_motion"));
    for (std::vector<Point>& frame : files.frames) std::swap(frame[3], frame[250]);
    EXPECT_THAT(codes({"--vertex-order", "keep"}), Contains("warning torn_edges"));
    for (const char* option : {"--align", "--cache-axes", "--exclude-frames", "--track", "--skinning"})
        run({"check"}, {option, "1-2"}, 2);
}

TEST_F(CheckCommand, TheAlignmentThatItSuggestsRestoresTheCleanPair) {
    run({"train", "-o", model});
    const double clean = skinning_mm();
    const glm::mat3 turn(glm::rotate(glm::mat4(1), 0.4F, Point(1, 2, 3)));
    files.move_points([&](Point point, size_t) { return turn * point * 1.1F + Point(5, 0, 9); });
    const std::string message = run({"check"}, {}, 1)["error"]["message"];
    const size_t start = message.find("--align ") + 8;
    EXPECT_NEAR(skinning_mm({"--align", message.substr(start, message.size() - start - 1)}), clean, 0.01 * clean);
}

TEST_F(CheckCommand, UsesSamplesBetweenFramesOnlyWithinAMovement) {
    for (const bool smooth : {true, false}) {
        files = TubeExport(smooth);
        files.animation.frames_per_second = 24;
        files.simulate();
        files.animation.frames_per_second = 30;
        for (size_t sample = 0; sample < files.clock.size(); ++sample)
            files.clock[sample] = 1 + 1.25 * static_cast<double>(sample);
        CheckedDataset checked = files.check(folder);
        EXPECT_THAT(to_lines(checked.findings), HasSubstr(smooth ? "info cache_rate" : "warning between_poses"));
        EXPECT_EQ(usable(checked.data).frame_count(), smooth ? 48U : 12U);
        EXPECT_LT(files.worst_miss(usable(checked.data)), 0.01F);
    }
}

TEST_F(CheckCommand, ChoosesAmongCharactersByNamespace) {
    std::vector<Node>& nodes = files.animation.nodes;
    for (int bone = 0; bone < 3; ++bone) {
        nodes.push_back({.name = "extra:" + nodes[bone].name, .parent = bone == 0 ? -1 : bone + 3, .is_joint = true});
        nodes[bone].name = "hero:" + nodes[bone].name;
    }
    EXPECT_THAT(codes({}, 1), ElementsAre("error ambiguous_namespace"));
    EXPECT_THAT(codes({"--namespace", "hero"}), ElementsAre("info bone_namespace", "info extra_bones"));
}

TEST_F(CheckCommand, AModelBringsItsSkinningAndRefusesOtherWeights) {
    const Words game = {"--influences", "1", "--skinning", "linear"};
    run({"train", "-o", model}, game);
    EXPECT_EQ(run({"eval", model})["model"], run({"eval", model}, game)["model"]);
    EXPECT_EQ(run({"check", model})["findings"][0]["code"], "game_skinning");
    std::swap(files.rig.rig.skin.influences[200].weight, files.rig.rig.skin.influences[201].weight);
    EXPECT_THAT(run({"check", model}, {}, 1)["findings"][0]["message"], HasSubstr("skin weights"));
}

TEST_F(CheckCommand, AModelBringsWhatBecameOfBlendShapesAndUnweightedVertices) {
    files.rig.curves = {{"swell"}};
    files.rig.rig.curves = {{"swell"}};
    files.rig.rig.blend_shapes = {{0, {{1, {7}, {Point(1)}}}}};
    files.rig.rig.skin.influences[0].weight = 0;
    run({"train", "-o", model}, {"--blend-shapes", "learn", "--unweighted", "root"});
    EXPECT_THAT(codes({model}), ElementsAre("info unweighted_vertices", "info game_skinning", "warning missing_curves",
                                            "info still_inputs"));
}

TEST_F(CheckCommand, OptionsAndKeysRefuseRepairs) {
    files.frames[7][0].x = NAN;
    files.rig.rig.skin.influences[0].weight = 2;
    files.animation.nodes.push_back({.name = "tip", .parent = 2, .is_joint = true});
    EXPECT_THAT(codes({"--uneven-weights", "refuse"}, 1), ElementsAre("error weights_normalised"));
    EXPECT_THAT(codes({"--bone-match", "exact"}, 1), Contains("error extra_bones"));
    write_file(project,
               "uneven_weights = 'scale'\nbroken_frames = 'refuse'\nsub_frames = 'drop'\nsplit_vertices = 'keep'");
    EXPECT_THAT(codes({"--project", project}, 1), Contains("error cache_not_finite"));
    for (const char* option : {"--unweighted", "--blend-shapes", "--sub-frames"}) run({"check"}, {option, "yes"}, 2);
}

TEST_F(CheckCommand, AModelTrainedWithUnitsIsRefusedWithoutThem) {
    run({"train", "-o", model}, {"--units", "mm"});
    EXPECT_THAT(run({"eval", model}, {}, 1)["error"]["message"], HasSubstr("--units millimetres"));
    EXPECT_EQ(run_supple_json({"bench", model, "--rig", rig}, 1)["error"]["code"], "model_units");
    EXPECT_EQ(run_supple_json({"bake", model, "--rig", rig, "--anim", anim, "-o", cache}, 1)["error"]["code"],
              "model_units");
    const json result = run({"eval", model}, {"--units", "millimetres"});
    EXPECT_LT(result["model"]["mean_mm"], result["skinning"]["mean_mm"]);
}

TEST_F(CheckCommand, BakesLikeACacheThatIsShuffledSplitLateAndInFeet) {
    Frames expected = bulge_tube(files.rig.rig, files.poses, 0);
    for (Frames* frames : {&files.frames, &expected}) {
        for (std::vector<Point>& frame : *frames) {
            for (size_t vertex = 0; vertex < 400; vertex += 9) frame.push_back(frame[vertex]);
            std::shuffle(frame.begin(), frame.end(), std::mt19937(1));
            align({1 / 30.48, {Axis::kPlusY, Axis::kPlusZ, Axis::kPlusX}}, frame);
        }
    }
    std::ranges::rotate(files.frames, files.frames.end() - 2);
    files.write(folder);
    run_supple_json({"bake", "--rig", rig, "--anim", anim, "--like", cache, "-o", to_text(folder / "baked.pc2")});
    EXPECT_LT(furthest(read_frames(folder / "baked.pc2")[9], expected[9]), 1e-4F);
}

TEST_F(CheckCommand, AProjectSaysWhatOptionsSayAndMoreForEachClip) {
    files.write(folder);
    write_file(project, R"(rig = "rig.fbx"
model = "tube.supple"
exclude_frames = [0, "2:3"]
[train]
seed = 7
[[clip]]
animation = "anim.fbx"
cache = "sim.pc2"
frames = "0:29"
[[clip]]
animation = "anim.fbx"
cache = "sim.pc2"
frames = "30:49"
frame-offset = 0
[[eval_clip]]
animation = "anim.fbx"
cache = "sim.pc2"
exclude_frames = ":49"
)");
    const json checked = run_supple_json({"check", "--project", project});
    EXPECT_EQ(checked["frames"], 47);
    EXPECT_EQ(checked["eval_frames"], 10);
    EXPECT_EQ(run_supple_json({"check", "--project", project, "--frames", "55:59"})["frames"], 10);
    const json trained = run_supple_json({"train", "--project", project});
    EXPECT_EQ(trained["seed"], 7);
    EXPECT_EQ(trained["evaluation"]["model"], run_supple_json({"eval", "--project", project})["model"]);
    EXPECT_EQ(run_supple_json({"bench", "--project", project})["bytes"], trained["bytes"]);
    run_supple_json({"train", "--project", project, "-o", cache}, 2);
}

TEST_F(CheckCommand, AFaultyProjectIsRefusedWithItsLine) {
    EXPECT_THAT(project_error("\nrig = rig.fbx"), HasSubstr("supple.toml, line 2"));
    EXPECT_THAT(project_error("influence = 4"), HasSubstr("\"influence\" is no key"));
    EXPECT_THAT(project_error("influences = 4.5"), HasSubstr("whole number"));
    EXPECT_THAT(project_error(R"(rig = "new\rig.fbx")"), HasSubstr("backslash"));
    EXPECT_THAT(project_error("[train]\nunits = 'm'"), HasSubstr("above the first table"));
    EXPECT_THAT(project_error("[[clip]]\nanimation = 'a.fbx'"), HasSubstr("lacks its animation or its cache"));
    EXPECT_THAT(project_error("[[clips]]"), HasSubstr("no table \"clips\""));
    EXPECT_THAT(project_error("weight_bits = 8\nweight-bits = 9"), HasSubstr("twice"));
}

std::set<std::string> matches_in(const std::string& text, const std::regex& pattern) {
    return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), std::sregex_token_iterator()};
}

TEST(FindingsPage, ListsEveryCodeOfTheChecksAndNoOther) {
    const std::regex code(R"re("([a-z]+(?:_[a-z]+)+|inertia)")re");
    std::set<std::string> of_checks, anywhere;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "src")) {
        if (!entry.is_regular_file()) continue;
        const std::set<std::string> found = matches_in(read_file(entry.path()), code);
        anywhere.insert(found.begin(), found.end());
        const std::filesystem::path layer = entry.path().parent_path().filename();
        if (layer == "dataset" || layer == "measure") of_checks.insert(found.begin(), found.end());
    }
    const std::set<std::string> listed =
        matches_in(read_file(source_folder() / "docs/findings.md"), std::regex("\n\\| `([a-z_]+)` \\|"));
    EXPECT_THAT(listed, ::testing::IsSupersetOf(of_checks));
    EXPECT_THAT(listed, ::testing::IsSubsetOf(anywhere));
}

}  // namespace
}  // namespace supple::testing
