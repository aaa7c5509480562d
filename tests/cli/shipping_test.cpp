#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/shell.h"
#include "cli/run_supple.h"
#include "compute/gpu.h"
#include "dataset/character.h"
#include "formats/gltf/writer.h"
#include "measure/player.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

// A trained tube, in files.
struct Shipping {
    Shipping() {
        write_fbx(folder / "rig.fbx", scene);
        write_frames(folder / "rom.pc2", bulge_tube(scene.rig, poses_of(scene)));
        run({"train", "--clip", in("rig.fbx"), in("rom.pc2"), "--quality", "draft", "-o", model});
    }

    std::string in(const char* name) const { return to_text(folder / name); }

    nlohmann::json run(Words words, int exit_code = 0, const char* rig = "rig.fbx") const {
        words.insert(words.end(), {"--rig", in(rig)});
        return run_supple_json(words, exit_code);
    }

    nlohmann::json bind(const char* mesh, Words more = {}, int exit_code = 0) const {
        more.insert(more.begin(), {"bind", model, "--mesh", in(mesh), "-o", in("bound.supple")});
        return run(more, exit_code);
    }

    double error_left(const std::string& file, const char* rig, const char* cache, Words more = {}) const {
        more.insert(more.begin(), {"eval", file, "--clip", in(rig), in(cache)});
        const auto scored = run(more, 0, rig);
        return scored["model"]["mean_mm"].get<double>() / scored["skinning"]["mean_mm"].get<double>();
    }

    TemporaryFolder folder;
    Scene scene = tube_scene(200);
    std::string model = in("tube.supple");
};

TEST(Bind, FitsAnotherExportAndTransfersToALowerMesh) {
    const Shipping tube;
    const double trained = tube.error_left(tube.model, "rig.fbx", "rom.pc2");
    write_glb(tube.folder / "game.glb", tube.scene);
    EXPECT_EQ(tube.bind("game.glb")["bound_vertices"], 400);
    EXPECT_NEAR(tube.error_left(tube.in("bound.supple"), "game.glb", "rom.pc2"), trained, 1e-3);

    Scene low = tube.scene;
    low.rig = make_tube(11);
    write_fbx(tube.folder / "low.fbx", low);
    write_frames(tube.folder / "low.pc2", bulge_tube(low.rig, poses_of(low)));
    const auto refused = tube.bind("low.fbx", {}, 1)["error"];
    EXPECT_EQ(refused["code"], "mesh_mismatch");
    EXPECT_THAT(refused["message"], HasSubstr("--transfer"));
    EXPECT_LT(tube.bind("low.fbx", {"--transfer"})["bytes"], file_size(tube.folder / "tube.supple"));
    EXPECT_LT(tube.error_left(tube.in("bound.supple"), "low.fbx", "low.pc2"), trained + 0.05);

    low.rig.rest[20] *= 2;
    write_fbx(tube.folder / "spiked.fbx", low);
    EXPECT_THAT(tube.bind("spiked.fbx", {"--transfer"}, 1)["error"]["message"], HasSubstr("Vertex 20 of"));
    Scene renamed = tube.scene;
    renamed.nodes[1].name = renamed.rig.bones[1].name = "elbow";
    write_fbx(tube.folder / "renamed.fbx", renamed);
    EXPECT_THAT(tube.bind("renamed.fbx", {}, 1)["error"]["message"], HasSubstr("lacks \"bone1\""));
}

TEST(Export, HoldsPosesThatTheRuntimePlaysToTheSameBits) {
    const Shipping tube;
    tube.run({"export", tube.model, "--anim", tube.in("rig.fbx"), "--count", "3", "-o", tube.in("reference.json")});
    const auto reference = nlohmann::json::parse(read_file(tube.folder / "reference.json"));
    ASSERT_EQ(reference["frames"].size(), 3U);
    EXPECT_EQ(reference["model"]["bones"][2], "bone2");
    const runtime::Model model = load_model(tube.model);
    runtime::Instance instance;
    ASSERT_EQ(instance.create(model), SUPPLE_OK);
    const std::vector<float> matrices = reference["frames"][2]["matrices"],
                             positions = reference["frames"][2]["positions"];
    std::vector<float> deltas(size_t{3} * 400);
    ASSERT_EQ(instance.evaluate(runtime::make_pose(matrices, SUPPLE_MATRIX_COLUMNS_3X4), std::span(deltas)), SUPPLE_OK);
    EXPECT_EQ(deltas, reference["frames"][2]["deltas"].get<std::vector<float>>());
    const Frames truth = bulge_tube(tube.scene.rig, poses_of(tube.scene));
    EXPECT_LT(furthest({reinterpret_cast<const Point*>(positions.data()), 400}, truth[2 * 200 / 3]), 0.3F);
    EXPECT_EQ(tube.run({"export", tube.model, "-o", tube.in("reference.txt")}, 2)["error"]["code"], "usage");
}

TEST(Device, ThatIsAbsentIsNamedAndTheCpuStillWorks) {
    const Shipping tube;
    system::set_variable("SUPPLE_GPU", "no such thing");
    for (Words words : {Words{"bench", tube.model},
                        {"bake", tube.model, "--anim", tube.in("rig.fbx"), "-o", tube.in("out.pc2")},
                        {"train", "--clip", tube.in("rig.fbx"), tube.in("rom.pc2"), "-o", tube.model}}) {
        words.insert(words.end(), {"--device", "gpu"});
        EXPECT_EQ(tube.run(words, 1)["error"]["code"], "no_gpu");
    }
    const auto timed = tube.run({"bench", tube.model, "--instances", "8"});
    EXPECT_GT(timed["levels"][3]["tolerance_mm"], timed["levels"][0]["tolerance_mm"]);
    EXPECT_GT(timed["memory"]["gpu_model_bytes"], timed["bytes"]);
    system::set_variable("SUPPLE_GPU", nullptr);
}

using Commands = OnGpu;

TEST_F(Commands, AndExamplesRunOnTheGpu) {
    const Shipping tube;
    EXPECT_NEAR(tube.error_left(tube.model, "rig.fbx", "rom.pc2", {"--device", "gpu"}),
                tube.error_left(tube.model, "rig.fbx", "rom.pc2"), 1e-4);
    EXPECT_LT(tube.run({"bench", tube.model, "--instances", "5", "--device", "gpu"})["gpu"]["gap_mm"], 0.01);
    const std::string examples = SUPPLE_EXAMPLES_DIR;
    EXPECT_EQ(std::system(shell_line({examples + "/gpu_bench", "2"}).c_str()), 0);
    if (!std::filesystem::exists(examples + "/crowd")) GTEST_SKIP() << "The crowd is built only with GLFW and stb.";
    ASSERT_EQ(std::system(shell_line({examples + "/crowd", tube.in("rig.fbx"), tube.model, tube.in("rig.fbx"),
                                      "--count", "20", "--png", tube.in("crowd.png")})
                              .c_str()),
              0);
    // An empty picture packs into half of this.
    EXPECT_GT(file_size(tube.folder / "crowd.png"), 80'000U);
}

}  // namespace
}  // namespace supple::testing
