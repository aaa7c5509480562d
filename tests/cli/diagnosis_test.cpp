// What eval and compare print, from files that train wrote.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/run_supple.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

struct Diagnosed : ::testing::Test {
    TemporaryFolder folder;
    std::string rig = in("tube.fbx"), cache = in("tube.pc2"), good = in("good.supple"), bad = in("bad.supple");

    std::string in(const char* name) const { return to_text(folder / name); }

    Words with_data(Words words) const {
        words.insert(words.end(), {"--rig", rig, "--clip", rig, cache});
        return words;
    }

    void SetUp() override {
        const Scene scene = tube_scene(300);
        write_fbx(rig, scene);
        write_frames(cache, bulge_tube(scene.rig, poses_of(scene)));
        run_supple_json(with_data({"train", "-o", bad, "--exclude", "bone1"}));
    }
};

TEST_F(Diagnosed, EvalNamesTheCauseFromTheRecordThatTrainLeft) {
    const json result = run_supple_json(with_data({"eval", bad, "--cross-talk", "bone1"}));
    const json& found = result["diagnosis"];
    ASSERT_EQ(found["causes"].size(), 1) << found["causes"].dump(1);
    EXPECT_EQ(found["causes"][0]["code"], "missing_input");
    EXPECT_EQ(found["causes"][0]["controls"], json({"bone1"}));
    EXPECT_EQ(found["worst_regions"][0]["name"], "bone1");
    EXPECT_EQ(found["worst_frames"][0]["cause"], "missing_input");
    EXPECT_EQ(found["caveats"][0]["code"], "clip_trained_on");
    EXPECT_EQ(result["moved"]["moved_vertices"], 0);
    EXPECT_LT(result["normals"]["model"]["mean_degrees"], result["normals"]["skinning"]["mean_degrees"]);
    EXPECT_THAT(run_supple(with_data({"eval", bad})).out, HasSubstr("Likely cause: a missing input, in bone1"));

    const auto caveat = [&](const Words& words) {
        return run_supple_json(with_data(words))["diagnosis"]["caveats"][0]["code"];
    };
    std::filesystem::rename(folder / "bad.run", folder / "moved");
    EXPECT_EQ(caveat({"eval", bad}), "record_absent");
    EXPECT_EQ(caveat({"eval", bad, "--run-folder", in("moved")}), "clip_trained_on");
    EXPECT_EQ(run_supple_json(with_data({"eval", bad, "--cross-talk", "Bone"}), 1)["error"]["code"],
              "control_not_found");
}

TEST_F(Diagnosed, AGoodModelKeepsTheVolumeThatSkinningLoses) {
    run_supple_json(with_data({"train", "-o", good}));
    const json result = run_supple_json(with_data({"eval", good}));
    EXPECT_LT(result["volume"]["skinning"]["mean_cm3"],
              5 * -std::abs(result["volume"]["model"]["mean_cm3"].get<double>()));
}

TEST_F(Diagnosed, TheGateFailsWithAllFigures) {
    const json plain = run_supple_json(with_data({"eval", bad}));
    const std::string limit = std::to_string(plain["model"]["mean_mm"].get<double>() * 1.01) + "mm";
    EXPECT_EQ(run_supple_json(with_data({"eval", bad, "--fail-above", limit}))["gate"]["passed"], true);

    const json failed = run_supple_json(with_data({"eval", bad, "--fail-above", limit, "--error-measure", "p99"}), 1);
    EXPECT_EQ(failed["error"]["code"], "above_limit");
    EXPECT_EQ(failed["gate"]["measured_mm"], plain["model"]["p99_mm"]);
    for (const auto& member : plain.items()) EXPECT_EQ(failed[member.key()], member.value()) << member.key();

    const Outcome text = run_supple(with_data({"eval", bad, "--fail-above", "0.001mm"}));
    EXPECT_EQ(text.exit_code, 1);
    EXPECT_THAT(text.errors, AllOf(HasSubstr("bad.supple"), HasSubstr("above the limit of 0.001 mm")));
    EXPECT_THAT(text.out, HasSubstr("Worst regions"));
    EXPECT_EQ(run_supple(with_data({"eval", bad, "--error-measure", "p99"})).exit_code, 2);
    EXPECT_EQ(run_supple(with_data({"eval", bad, "--fail-above", "1mm", "--error-measure", "p98"})).exit_code, 2);
}

TEST_F(Diagnosed, CompareGivesEachModelTheFiguresOfEval) {
    run_supple_json(with_data({"train", "-o", good}));
    const json result = run_supple_json(with_data({"compare", bad, good}));
    ASSERT_EQ(result["models"].size(), 2);
    for (const json& model : result["models"]) {
        const json alone = run_supple_json(with_data({"eval", model["file"]}));
        EXPECT_EQ(model["p99_mm"], alone["model"]["p99_mm"]);
        EXPECT_EQ(model["normals"], alone["normals"]["model"]);
        EXPECT_EQ(model["cross_talk"], alone["cross_talk"]);
        EXPECT_EQ(model["bytes"], alone["bytes"]);
    }
    EXPECT_EQ(result["models"][0]["time_ratio"], 1);
    EXPECT_EQ(result["models"][0]["best_regions"].size(), 0);
    EXPECT_EQ(result["models"][1]["best_regions"][0], "bone1");
    EXPECT_EQ(run_supple(with_data({"compare", good})).exit_code, 2);
    EXPECT_EQ(run_supple_json(with_data({"compare", good, bad, cache}), 1)["error"]["code"], "not_a_model");
}

}  // namespace
}  // namespace supple::testing
