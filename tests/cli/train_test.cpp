#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "cli/run_supple.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(Demo, LearnsTheBearAndLeavesNoSeamsEvenInFewBytes) {
    const TemporaryFolder folder;
    const auto in = [&](const char* name) { return to_text(folder / name); };
    const auto demo = run_supple_json({"demo", "--small", "-o", to_text(folder.path())});
    EXPECT_LT(demo["model"]["mean_mm"], 0.1 * demo["skinning"]["mean_mm"].get<double>());
    EXPECT_EQ(demo["bytes"], file_size(folder / "bear.supple"));
    EXPECT_EQ(demo["train"]["rest_is_exact"], true);

    run_supple_json({"train", "--rig", in("rig.fbx"), "--clip", in("train.fbx"), in("train.abc"), "--max-size", "50kB",
                     "-o", in("small.supple")});
    EXPECT_LE(file_size(folder / "small.supple"), 50'000);
    const auto scored = run_supple_json(
        {"eval", in("small.supple"), "--rig", in("rig.fbx"), "--clip", in("test.fbx"), in("test.abc"), "--seams"});
    for (const char* part : {"patch", "region"}) {
        EXPECT_GT(scored["seams"][part]["border_edges"], 0);
        EXPECT_LT(scored["seams"][part]["normals"]["ratio"], 1.25) << part;
        EXPECT_LT(scored["seams"][part]["crease"]["ratio"], 1.25) << part;
    }
}

struct TrainCommand : ::testing::Test {
    TemporaryFolder folder;
    std::string rig = to_text(folder / "tube.fbx"), cache = to_text(folder / "tube.pc2");
    std::string model = to_text(folder / "tube.supple");
    Frames truth;

    void SetUp() override {
        const Scene scene = tube_scene(100);
        truth = bulge_tube(scene.rig, poses_of(scene));
        write_fbx(rig, scene);
        write_frames(cache, truth);
    }

    std::vector<std::string> command(std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"train", "--rig", rig, "--clip", rig, cache, "-o", model});
        return options;
    }
};

TEST_F(TrainCommand, ReportsBothCurvesAndUsesEveryClip) {
    const auto result = run_supple_json(command({"--clip", rig, cache, "--frames", "10:59"}));
    EXPECT_EQ(result["training"]["frames"], 90);
    EXPECT_EQ(result["validation"]["frames"], 10);
    EXPECT_LT(result["curve"].back()["training_mm"], result["curve"].front()["training_mm"]);
    EXPECT_GT(result["curve"].back()["validation_mm"], 0);
    EXPECT_THAT(run_supple(command()).out,
                AllOf(HasSubstr("  training "), HasSubstr("  validation "), HasSubstr(model)));
}

TEST_F(TrainCommand, LeavesThePreviousModelWhenItFails) {
    write_file(model, "previous");
    EXPECT_EQ(run_supple_json(command({"--max-size", "0.1kB"}), 1)["error"]["code"], "size_too_small");
    EXPECT_EQ(run_supple_json(command({"--frames", "0:3"}), 1)["error"]["code"], "too_few_frames");
    EXPECT_EQ(read_file(model), "previous");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);
}

TEST_F(TrainCommand, NeverReplacesSomeOtherFile) {
    model = to_text(folder / "walk.abc");
    write_file(model, "Ogawa");
    EXPECT_EQ(run_supple_json(command(), 1)["error"]["code"], "output_not_a_model");
    EXPECT_EQ(read_file(model), "Ogawa");
}

}  // namespace
}  // namespace supple::testing
