#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "cli/run_supple.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::ElementsAre;

struct SuggestCommand : ::testing::Test {
    TemporaryFolder folder;
    std::string rig = in("rig.fbx");

    void SetUp() override { write_fbx(rig, tube_scene(2)); }

    std::string in(const std::string& name) const { return to_text(folder / name); }

    void poses(const std::string& name, const std::string& config, const char* count, const char* seed = "1") const {
        write_file(in("config.json"), config);
        run_supple_json({"poses", "--rig", rig, "--config", in("config.json"), "--count", count, "--active", "1",
                         "--seed", seed, "-o", in(name + ".fbx")});
    }

    void simulate(const std::string& name) const {
        run_supple_json(
            {"simulate", "--rig", rig, "--solver", "smooth", "--anim", in(name + ".fbx"), "-o", in(name + ".abc")});
    }

    nlohmann::json coverage() const {
        return run_supple_json({"suggest", "--rig", rig, "--poses", in("rom.fbx"), "--anim", in("game.fbx")});
    }
};

TEST_F(SuggestCommand, FindsTheInputThatTheGameTakesFurther) {
    poses("rom", R"({"bones": {"bone1": {"rx": [-40, 40]}, "bone2": {"rx": [0, 40]}}})", "300");
    poses("game", R"({"bones": {"bone1": {"rx": [-30, 30]}, "bone2": {"rx": [0, 80]}}})", "200", "2");
    const auto found = coverage();
    EXPECT_THAT(found["inputs"][0]["names"], ElementsAre("bone2"));
    EXPECT_NEAR(found["inputs"][0]["uncovered_share"], 0.48, 0.03);
    EXPECT_THAT(found["inputs"][0]["example"], ::testing::HasSubstr("40° from"));
    EXPECT_EQ(found["inputs"][1]["uncovered_share"], 0);
    EXPECT_NEAR(found["covered_share"], 0.52, 0.03);
}

TEST_F(SuggestCommand, FindsACombinationThatNoPoseHas) {
    const std::string ranges = R"({"bones": {"bone1": {"rx": [-40, 40]}, "bone2": {"rx": [-40, 40]}})";
    poses("rom", ranges + R"(, "groups": [["bone1", "bone2"]]})", "300");
    poses("game", ranges + "}", "200", "2");
    const auto found = coverage();
    EXPECT_EQ(found["inputs"][0]["uncovered_share"], 0);
    EXPECT_THAT(found["combinations"][0]["names"], ElementsAre("bone1", "bone2"));
    EXPECT_GT(found["combinations"][0]["uncovered_share"], 0.8);
}

TEST_F(SuggestCommand, WritesPosesThatHelpMoreThanRandomOnesEvenWithABoneThatNeverMoved) {
    const std::string usual = R"({"bones": {"bone1": {"rx": [-40, 40], "rz": [-40, 40]}}})";
    const std::string game = R"({"bones": {"bone1": {"rx": [0, 80]}, "bone2": {"rz": [0, 70]}}})";
    poses("rom", usual, "60");
    poses("random", usual, "60", "2");
    poses("game", game, "200", "3");
    poses("test", game, "50", "4");
    for (const char* name : {"rom", "random", "test"}) simulate(name);
    const auto error_with = [&](const std::string& more) {
        run_supple_json({"train", "--rig", rig, "--clip", in("rom.fbx"), in("rom.abc"), "--clip", in(more + ".fbx"),
                         in(more + ".abc"), "--no-run-folder", "-o", in("m.supple")});
        return run_supple_json(
                   {"eval", in("m.supple"), "--rig", rig, "--clip", in("test.fbx"), in("test.abc")})["model"]["mean_mm"]
            .get<double>();
    };
    const double with_random = error_with("random");
    const auto suggest = [&](const char* output, const char* threads) {
        return run_supple_json({"suggest", in("m.supple"), "--rig", rig, "--poses", in("rom.fbx"), "--anim",
                                in("game.fbx"), "--count", "40", "--threads", threads, "-o", in(output)});
    };
    EXPECT_EQ(suggest("new.fbx", "2")["suggested"], 40);
    suggest("again.fbx", "1");
    EXPECT_TRUE(read_file(in("new.fbx")) == read_file(in("again.fbx")));
    simulate("new");
    EXPECT_LT(error_with("new"), 0.2 * with_random);
}

}  // namespace
}  // namespace supple::testing
