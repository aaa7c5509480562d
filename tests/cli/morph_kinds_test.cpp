#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "cli/run_supple.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

struct KindCommand : ::testing::Test {
    TemporaryFolder folder;
    std::string rig = to_text(folder / "tube.fbx"), cache = to_text(folder / "tube.pc2");
    std::string model = to_text(folder / "tube.supple"), small = to_text(folder / "small.supple");

    void SetUp() override {
        const Scene scene = tube_scene(150);
        Rig smooth = scene.rig;
        smooth.skin.dual_quaternion_share.assign(smooth.rest.size(), 1);
        write_fbx(rig, scene);
        write_frames(cache, bulge_tube(smooth, poses_of(scene)));
    }

    Words train(const std::string& kind, Words options = {}) const {
        options.insert(options.begin(), {"train", "--rig", rig, "--clip", rig, cache, "-o", model, "--model", kind});
        return options;
    }

    double share_left(const std::string& file) const {
        const auto scored = run_supple_json({"eval", file, "--rig", rig, "--clip", rig, cache});
        return scored["model"]["mean_mm"].get<double>() / scored["skinning"]["mean_mm"].get<double>();
    }

    void expect_smaller_and_worse(const std::string& option, const std::string& value) const {
        const auto packed = run_supple_json({"compress", model, "-o", small, option, value});
        EXPECT_LT(packed["bytes"], packed["bytes_before"]) << option;
        EXPECT_GT(share_left(small), share_left(model)) << option;
    }

    void expect_to_learn_and_compress() const {
        EXPECT_LT(share_left(model), 0.2);
        expect_smaller_and_worse("--zero-threshold", "3mm");
        expect_smaller_and_worse("--compression-level", "9");
        expect_smaller_and_worse("--max-size", "5kB");
        EXPECT_LE(std::filesystem::file_size(small), 5000);
    }
};

TEST_F(KindCommand, TrainsAndCompressesLocal) {
    const auto result = run_supple_json(train("local", {"--morphs-per-input", "5", "--group", "bone1,bone2=meshes:tube",
                                                        "--mask-reach", "0", "--bone-mask", "bone1=below:bone0"}));
    EXPECT_EQ(result["morphs"], (2 + 1) * 5 + 1);
    expect_to_learn_and_compress();
    EXPECT_EQ(run_supple_json(train("local", {"--no-groups"}))["groups"], 0);
    run_supple_json(train("local", {"--bone-mask", "bone*=bones:bone2", "--no-groups"}));
    EXPECT_GT(share_left(model), 0.5);
}

TEST_F(KindCommand, TrainsAndCompressesGlobal) {
    EXPECT_EQ(run_supple_json(train("global", {"--morphs", "7"}))["morphs"], 7);
    expect_to_learn_and_compress();
}

TEST_F(KindCommand, TrainsAndCompressesPrincipalShapes) {
    EXPECT_THAT(run_supple(train("principal-shapes", {"--target-accuracy", "10%"})).out, HasSubstr("RMS left"));
    EXPECT_GT(share_left(model), 0.2);
    const auto result = run_supple_json(train("principal-shapes", {"--max-shapes", "7"}));
    EXPECT_EQ(result["shapes"], 7);
    EXPECT_EQ(result["shape_accuracies"].size(), 7);
    expect_to_learn_and_compress();
}

TEST_F(KindCommand, TrainsVertexDeltaWhichHasNoMorphsToCompress) {
    run_supple_json(train("vertex-delta"));
    EXPECT_LT(share_left(model), 0.2);
    expect_smaller_and_worse("--max-size", "8kB");
    EXPECT_EQ(run_supple({"compress", model, "-o", small, "--zero-threshold", "0"}).exit_code, 2);
}

TEST_F(KindCommand, RefusesAnOptionOfAnotherKind) {
    const std::pair<const char*, Words> wrong[] = {{"default", {"--morphs-per-input", "2"}},
                                                   {"global", {"--group", "bone*"}},
                                                   {"global", {"--no-groups"}},
                                                   {"global", {"--mask-reach", "0"}},
                                                   {"global", {"--bone-mask", "bone1=bones:bone1"}},
                                                   {"global", {"--max-shapes", "2"}},
                                                   {"global", {"--target-accuracy", "0.9"}},
                                                   {"local", {"--morphs", "2"}},
                                                   {"principal-shapes", {"--morphs", "2"}},
                                                   {"vertex-delta", {"--compression-level", "0"}},
                                                   {"default", {"--zero-threshold", "1mm"}}};
    for (const auto& [kind, options] : wrong) {
        const Outcome outcome = run_supple(train(kind, options));
        EXPECT_EQ(outcome.exit_code, 2) << options[0];
        EXPECT_THAT(outcome.errors, HasSubstr(options[0] + " does not apply"));
    }
}

}  // namespace
}  // namespace supple::testing
