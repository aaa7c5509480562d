#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cli/run_supple.h"
#include "formats/cache_file.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using Arguments = std::vector<std::string>;

TEST(PhysicsExample, ABallPushesASheetThroughEveryCommand) {
    const TemporaryFolder folder;
    const auto in = [&](const char* name) { return to_text(folder / name); };
    const auto run = [&](Arguments words, int exit_code = 0) {
        words.insert(words.end(), {"--rig", in("rig.fbx"), "--clip", in("test.csv"), in("test.abc")});
        return run_supple_json(words, exit_code);
    };
    const std::string model = in("sheet.supple"), ball = "ball=0,60,-60,25";
    const auto demo = run_supple_json({"demo", "--example", "sheet", "--small", "-o", to_text(folder.path())});
    const double error = demo["model"]["mean_mm"];
    EXPECT_LT(error, 0.7 * demo["skinning"]["mean_mm"].get<double>());
    EXPECT_NEAR(demo["motion"]["mean_mm"], error, 1e-3 * error);
    EXPECT_GT(demo["motion"]["penetration"]["model"]["share"], 0);
    EXPECT_EQ(run({"eval", model, "--sphere", ball, "--push-out"})["motion"]["penetration"]["model"]["share"], 0);
    EXPECT_EQ(run_supple_json({"inspect", model})["steps_per_second"], 30);

    // A bake is the rollout that eval scores, whichever frames are asked for.
    const auto played =
        run_supple_json({"eval", model, "--rig", in("rig.fbx"), "--clip", in("test.csv"), in("played.abc")});
    EXPECT_LT(played["model"]["max_mm"], 0.01);
    run_supple_json(
        {"bake", model, "--rig", in("rig.fbx"), "--anim", in("test.csv"), "--frames", "150:150", "-o", in("one.abc")});
    std::vector<Point> alone(196), among(196);
    open_cache(folder / "one.abc")->read(0, alone);
    open_cache(folder / "played.abc")->read(150, among);
    EXPECT_EQ(alone, among);

    run_supple_json({"merge", model, model, "--weights", "0.5,0.5", "-o", in("merged.supple")});
    EXPECT_NEAR(run({"eval", in("merged.supple")})["model"]["mean_mm"], error, 0.01 * error);
    const size_t smaller = file_size(folder / "sheet.supple") - 10'000;
    run_supple_json({"compress", model, "--max-size", std::to_string(smaller), "-o", in("small.supple")});
    EXPECT_LE(file_size(folder / "small.supple"), smaller);
    EXPECT_NEAR(run({"compare", model, in("small.supple")})["models"][0]["mean_mm"], error, 1e-3 * error);

    const auto stressed = run({"stress", model, "--count", "2000", "--input", in("train.csv")});
    EXPECT_EQ(stressed["frames_not_finite"], 0);
    EXPECT_EQ(stressed["replays_exactly"], true);
    EXPECT_LT(stressed["speed_left"], 0.02);

    EXPECT_EQ(run({"eval", model, "--push-out"}, 2)["error"]["code"], "usage");
    EXPECT_EQ(run({"train", "--modes", "8", "-o", in("no.supple")}, 2)["error"]["code"], "usage");
    run({"train", "--quality", "draft", "-o", in("posed.supple")});
    EXPECT_EQ(run({"stress", in("posed.supple")}, 1)["error"]["code"], "not_physics");
}

}  // namespace
}  // namespace supple::testing
