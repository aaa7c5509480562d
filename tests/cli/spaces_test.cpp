// Delta spaces, state and merged models, from the command line to the C example.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/run_supple.h"
#include "support/caches.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using nlohmann::json;
using Arguments = std::vector<std::string>;

struct Spaces : ::testing::Test {
    TemporaryFolder folder;
    Scene scene = tube_scene(120);
    Frames truth = bulge_tube(scene.rig, poses_of(scene));
    std::string rig = path("tube.fbx"), cache = path("tube.pc2");

    Spaces() {
        write_fbx(rig, scene);
        write_frames(cache, truth);
    }

    std::string path(const char* name) const { return to_text(folder / name); }

    json train(const std::string& model, const Arguments& more, int exit_code = 0) const {
        Arguments arguments = {"train",     "--rig", rig,          "--clip", rig,  cache,
                               "--quality", "draft", "--max-size", "30kB",   "-o", model};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return run_supple_json(arguments, exit_code);
    }

    Frames bake(const std::string& model, Arguments arguments = {}) const {
        arguments.insert(arguments.begin(), {"bake", model, "--rig", rig, "--anim", rig, "-o", path("baked.pc2")});
        run_supple_json(arguments);
        return read_frames(folder / "baked.pc2");
    }

    Frames animate(const std::string& model) const {
        const std::string command =
            fmt::format(R"("{0}/cook" "{1}" "{1}" "{2}" && "{0}/animate" "{3}" "{2}" "{4}")", SUPPLE_EXAMPLES_DIR, rig,
                        path("tube.character"), model, path("played.pc2"));
        EXPECT_EQ(std::system(command.c_str()), 0);
        return read_frames(folder / "played.pc2");
    }
};

TEST_F(Spaces, EachIsTrainedDescribedBakedTimedAndPlayedFromC) {
    const std::string model = path("tube.supple");
    for (const auto& [options, stage] :
         {std::pair<Arguments, const char*>{{"--delta-space", "after"}, "after_skinning"},
          {{"--delta-space", "surface", "--surface-smoothing", "2"}, "surface"}}) {
        SCOPED_TRACE(stage);
        const bool is_surface = options[1] == "surface";
        const json validation = train(model, options)["validation"];
        EXPECT_LT(validation["model"]["mean_mm"], validation["skinning"]["mean_mm"].get<double>() / 3);
        const json facts = run_supple_json({"inspect", model});
        EXPECT_EQ(facts["delta_stage"], stage);
        EXPECT_EQ(facts["surface_smoothing"], is_surface ? 2 : 0);
        EXPECT_EQ(run_supple_json({"bench", model, "--rig", rig})["surface_us"] > 0, is_surface);
        EXPECT_LT(furthest(animate(model)[119], bake(model)[119]), 0.01F);
    }
    train(model, {"--surface-smoothing", "2"}, 2);
    train(model, {"--delta-space", "surface", "--surface-smoothing", "256"}, 2);
}

TEST_F(Spaces, BakeGivesAModelWithStateTheClockAsAnEngineDoes) {
    const std::string model = path("cloth.supple");
    // Noise leaves each key pose its own wrinkles.
    std::mt19937 random(1);
    for (size_t frame = 1; frame < truth.size(); ++frame) {
        const auto phase = static_cast<float>(random() % 100);
        for (size_t vertex = 0; vertex < truth[frame].size(); ++vertex) {
            truth[frame][vertex].x += 0.1F * std::sin(phase * scene.rig.rest[vertex].y);
        }
    }
    write_frames(cache, truth);
    train(model, {"--model", "nearest-neighbor", "--base-shapes", "3", "--key-poses", "40", "--blend-time", "0.25"});
    EXPECT_EQ(run_supple_json({"inspect", model})["blend_seconds"], 0.25);
    const Frames baked = bake(model), played = animate(model), cuts = bake(model, {"--cuts"});
    float most_faded = 0;
    for (size_t frame = 0; frame < baked.size(); ++frame) {
        EXPECT_LT(furthest(baked[frame], played[frame]), 1e-3F) << frame;
        most_faded = std::max(most_faded, furthest(baked[frame], cuts[frame]));
    }
    EXPECT_GT(most_faded, 0.03F);
    EXPECT_EQ(bake(model, {"--frames", "70:71", "--threads", "1"}), (Frames{baked[70], baked[71]}));

    train(model, {"--key-poses", "40"}, 2);
    train(model, {"--model", "nearest-neighbor", "--key-poses", "4", "--key-frames", "1"}, 2);
    train(model, {"--model", "nearest-neighbor", "--blend-time", "3"}, 2);
}

TEST_F(Spaces, MergePlaysTheWeightedSumOfModelsOfOneSpace) {
    const std::string a = path("a.supple"), b = path("b.supple"), merged = path("merged.supple");
    train(a, {});
    write_frames(cache, bulge_tube(scene.rig, poses_of(scene), -3));
    train(b, {});
    EXPECT_EQ(run_supple_json({"merge", a, b, a, "--weights", "0.5,0.25,0.25", "-o", merged})["parts"], 3);
    EXPECT_EQ(run_supple_json({"inspect", merged})["parts"], 3);
    std::vector<Point> expected = bake(a)[9];
    const std::vector<Point> other = bake(b)[9];
    EXPECT_GT(furthest(expected, other), 0.5F);
    for (size_t vertex = 0; vertex < other.size(); ++vertex)
        expected[vertex] = 0.75F * expected[vertex] + 0.25F * other[vertex];
    EXPECT_LT(furthest(bake(merged)[9], expected), 1e-3F);

    run_supple_json({"merge", a, b, "--weights", "1", "-o", merged}, 2);
    run_supple_json({"merge", a, b, "--weights", "1,2", "-o", merged}, 2);
    run_supple_json({"merge", a, b, "-o", b}, 2);
    EXPECT_EQ(run_supple_json({"merge", a, cache, "-o", merged}, 1)["error"]["code"], "not_a_model");
    train(b, {"--delta-space", "after"});
    EXPECT_EQ(run_supple_json({"merge", a, b, "-o", merged}, 1)["error"]["code"], "models_differ");
}

}  // namespace
}  // namespace supple::testing
