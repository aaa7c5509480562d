// Everything that plays a saved model: eval, bench, the player, the C++ wrapper and the C example.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cli/run_supple.h"
#include "dataset/character.h"
#include "measure/padded_skin.h"
#include "measure/player.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct TrainedTube : ::testing::Test {
    TemporaryFolder folder;
    Scene scene = tube_scene(200);
    std::vector<Pose> poses = poses_of(scene);
    Frames truth = bulge_tube(scene.rig, poses);
    std::string rig = to_text(folder / "tube.fbx"), cache = to_text(folder / "tube.pc2");
    std::string model = to_text(folder / "tube.supple");

    void SetUp() override {
        write_fbx(rig, scene);
        write_frames(cache, truth);
        const Outcome trained = run_supple({"train", "--rig", rig, "--clip", rig, cache, "-o", model});
        ASSERT_EQ(trained.exit_code, 0) << trained.errors;
    }

    std::vector<Point> played(const Rig& on, const Pose& pose) const {
        std::vector<Point> points(on.rest.size());
        Player(std::filesystem::path(model), on).deform(pose, points);
        return points;
    }

    std::string refusal(const Rig& on) const {
        return error_of([&] { played(on, poses[0]); });
    }
};

TEST_F(TrainedTube, EvalScoresWhatThePlayerShows) {
    double model_mm = 0, skinning_mm = 0;
    const std::vector<Point> points = played(scene.rig, poses[9]), skinned = bulge_tube(scene.rig, {poses[9]}, 0)[0];
    for (size_t vertex = 0; vertex < 400; ++vertex) {
        model_mm += glm::distance(points[vertex], truth[9][vertex]) * 10 / 400;
        skinning_mm += glm::distance(skinned[vertex], truth[9][vertex]) * 10 / 400;
    }
    const auto result =
        run_supple_json({"eval", model, "--rig", rig, "--clip", rig, cache, "--frames", "9:9", "--seams"});
    EXPECT_NEAR(result["model"]["mean_mm"], model_mm, 1e-3);
    EXPECT_NEAR(result["skinning"]["mean_mm"], skinning_mm, 1e-3);
    EXPECT_LT(model_mm, skinning_mm / 2);
    EXPECT_EQ(result["findings"][0]["code"], "cache_units");
    EXPECT_GT(result["seams"]["patch"]["border_edges"], 0);
    EXPECT_LE(result["seams"]["region"]["border_edges"], result["seams"]["patch"]["border_edges"]);
}

TEST_F(TrainedTube, BenchReportsACrowd) {
    const auto result = run_supple_json({"bench", model, "--rig", rig, "--anim", rig, "--instances", "3"});
    EXPECT_EQ(result["bytes"], std::filesystem::file_size(model));
    EXPECT_EQ(result["poses"], 200);
    EXPECT_GT(result["skin_us"], 0);
    EXPECT_DOUBLE_EQ(result["deform_all_us"], 3 * result["deform_us"].get<double>());
    EXPECT_EQ(run_supple({"bench", model, "--rig", rig, "--instances", "100001"}).exit_code, 2);
}

TEST_F(TrainedTube, PlayerConvertsSpacesAndRefusesOtherRigsAndFiles) {
    Rig converted = scene.rig;
    converted.space = {1, Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY};
    Pose pose = poses[9];
    align(inverse(kFromMetresZUp), converted.rest);
    align(inverse(kFromMetresZUp), pose.skinning);
    std::vector<Point> points = played(converted, pose);
    align(kFromMetresZUp, points);
    EXPECT_LT(furthest(points, played(scene.rig, poses[9])), 0.01F);

    Rig repainted = scene.rig, renamed = scene.rig, rewired = scene.rig;
    std::swap(repainted.skin.influences[200].weight, repainted.skin.influences[201].weight);
    renamed.bones[1].name = "elbow";
    std::swap(rewired.meshes[0].faces.corners[0], rewired.meshes[0].faces.corners[90]);
    EXPECT_THAT(refusal(repainted), AllOf(StartsWith("rig_mismatch"), HasSubstr("skin weights")));
    EXPECT_THAT(refusal(renamed), AllOf(StartsWith("rig_mismatch"), HasSubstr("bone1")));
    EXPECT_THAT(refusal(rewired), AllOf(StartsWith("rig_mismatch"), HasSubstr("polygons")));
    EXPECT_THAT(refusal(make_tube(10)), HasSubstr("160 vertices"));

    const std::string bytes = read_file(model);
    write_file(model, bytes.substr(0, bytes.size() - 1));
    EXPECT_THAT(refusal(scene.rig), AllOf(StartsWith("model_damaged"), HasSubstr("tube.supple")));
    model = cache;
    EXPECT_THAT(refusal(scene.rig), StartsWith("not_a_model"));
}

TEST_F(TrainedTube, PlayerFindsMeshesInAnotherOrder) {
    Scene small = scene;
    small.rig = make_tube(7);
    const std::string other = to_text(folder / "small.fbx");
    write_fbx(other, small);
    const Frames small_truth = bulge_tube(small.rig, poses, -1);
    for (size_t frame = 0; frame < truth.size(); ++frame) {
        truth[frame].insert(truth[frame].end(), small_truth[frame].begin(), small_truth[frame].end());
    }
    write_frames(cache, truth);
    run_supple_json({"train", "--rig", rig, "--rig", other, "--clip", rig, cache, "-o", model});

    std::vector<Point> swapped = played(read_character({other, rig}).rig, poses[9]);
    std::rotate(swapped.begin(), swapped.end() - 400, swapped.end());
    EXPECT_EQ(swapped, played(read_character({rig, other}).rig, poses[9]));
}

TEST_F(TrainedTube, WrapperFillsStridedVerticesAndRefusesShortSpans) {
    struct Vertex {
        Point position{0};
        float other = 7;
    };
    const Player player(std::filesystem::path{model}, scene.rig);
    runtime::Instance instance;
    ASSERT_EQ(instance.create(player.model()), SUPPLE_OK);
    std::vector<Vertex> vertices(400), rest(400);
    for (size_t vertex = 0; vertex < 400; ++vertex) rest[vertex].position = scene.rig.rest[vertex];
    const supple_pose pose = view_of(poses[9]);
    const PaddedSkin skin = pad_skin(scene.rig);
    EXPECT_EQ(instance.evaluate(pose, std::span(vertices).first(399)), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(runtime::skin<Vertex>(pose, skin.bones, {}, rest, {}, vertices), SUPPLE_ERROR_ARGUMENT);
    ASSERT_EQ(instance.evaluate(pose, std::span(vertices)), SUPPLE_OK);
    ASSERT_EQ(runtime::skin<Vertex>(pose, skin.bones, skin.weights, rest, vertices, vertices), SUPPLE_OK);
    const std::vector<Point> expected = played(scene.rig, poses[9]);
    for (size_t vertex = 0; vertex < 400; ++vertex) {
        ASSERT_LT(glm::distance(vertices[vertex].position, expected[vertex]), 1e-4F);
        ASSERT_EQ(vertices[vertex].other, 7);
    }
}

TEST_F(TrainedTube, TheCExampleAnimatesIt) {
    const std::string character = to_text(folder / "tube.character"), output = to_text(folder / "played.pc2");
    const auto run = [](const char* program, const std::string& a, const std::string& b, const std::string& c) {
        return std::system(fmt::format(R"("{}/{}" "{}" "{}" "{}")", SUPPLE_EXAMPLES_DIR, program, a, b, c).c_str());
    };
    ASSERT_EQ(run("cook", rig, rig, character), 0);
    ASSERT_EQ(run("animate", model, character, output), 0);
    std::vector<Point> points(400);
    open_cache(output)->read(199, points);
    EXPECT_LT(furthest(points, played(scene.rig, poses[199])), 0.01F);
    EXPECT_NE(run("animate", model, model, output), 0);
}

}  // namespace
}  // namespace supple::testing
