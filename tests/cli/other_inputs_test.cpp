#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "cli/run_supple.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

std::vector<std::string> codes(const nlohmann::json& result) {
    std::vector<std::string> found;
    for (const auto& finding : result["findings"]) found.push_back(finding["code"]);
    return found;
}

double share_left(const nlohmann::json& scored) {
    return scored["model"]["mean_mm"].get<double>() / scored["skinning"]["mean_mm"].get<double>();
}

Frames read_frames(const std::filesystem::path& file) {
    const auto cache = open_cache(file, {});
    Frames frames(cache->layout().frame_count, std::vector<Point>(cache->layout().vertex_count()));
    for (size_t frame = 0; frame < frames.size(); ++frame) cache->read(frame, frames[frame]);
    return frames;
}

struct OtherInputs : ::testing::Test {
    TemporaryFolder folder;

    std::string in(const std::string& name) const { return to_text(folder / name); }

    // A mesh with no skeleton, which two sliders of a control deform. A third does nothing.
    void write_face(const std::string& name, const std::string& control, uint32_t seed) const {
        Scene scene = tube_scene(150, seed);
        scene.rig.bones = {{"face"}};
        for (Influence& influence : scene.rig.skin.influences) influence.bone = 0;
        scene.rig.meshes[0].name = "face";
        scene.nodes = {{.name = "face"}, {.name = control}};
        scene.bone_nodes = scene.mesh_nodes = {0};
        scene.attributes = {{1, "smile"}, {1, "puff", 1}, {1, "debug"}};
        std::vector<Channel>& channels = scene.takes[0].layers[0].channels;
        for (Channel& channel : channels) {
            channel = {Property::kCurve, channel.target, {channel.components[0]}};
            for (float& value : channel.components[0].values)
                value = value / 40 + scene.attributes[channel.target].value;
        }
        write_fbx(in(name + ".fbx"), scene);
        Frames frames;
        for (size_t frame = 0; frame < 150; ++frame) {
            const float smile = channels[0].components[0].values[frame], puff = channels[1].components[0].values[frame];
            for (Point& point : frames.emplace_back(scene.rig.rest)) {
                const float near = std::exp(-(point.y - 20) * (point.y - 20) / 200);
                point += near * Point(point.x * (puff - 1) / 4, 3 * smile * puff, 0);
            }
        }
        write_frames(in(name + ".pc2"), frames, {});
    }

    // A base with dual quaternions and a wobble that no pose predicts, and on top of that a bulge.
    Frames write_chain(const std::string& name, uint32_t seed) const {
        const Scene scene = tube_scene(200, seed);
        const std::vector<Pose> poses = poses_of(scene);
        Rig smooth = scene.rig;
        smooth.skin.dual_quaternion_share.assign(smooth.rest.size(), 1);
        Frames base = bulge_tube(smooth, poses, 0), truth = bulge_tube(smooth, poses, 1);
        for (size_t frame = 1; frame < poses.size(); ++frame) {
            for (size_t vertex = 0; vertex < smooth.rest.size(); ++vertex) {
                const float wobble = std::sin(static_cast<float>(frame * frame) + smooth.rest[vertex].y / 9) / 2;
                base[frame][vertex].x += wobble;
                truth[frame][vertex].x += wobble;
            }
        }
        write_fbx(in(name + ".fbx"), scene);
        write_frames(in(name + ".pc2"), truth);
        write_frames(in(name + "-base.pc2"), base, {});
        return truth;
    }
};

TEST_F(OtherInputs, AFaceDrivenOnlyByAttributesIsLearned) {
    write_face("train", "ctrl", 1);
    write_face("test", "shot:ctrl", 2);
    const std::vector<std::string> check = {"check",  "--rig",         in("train.fbx"),
                                            "--clip", in("train.fbx"), in("train.pc2")};
    EXPECT_THAT(codes(run_supple_json(check, 1)), Contains("attributes_unread"));

    std::vector<std::string> train = check;
    train[0] = "train";
    train.insert(train.end(), {"-o", in("face.supple"), "--attributes", "*.smile,ctrl.puff"});
    EXPECT_EQ(run_supple_json(train)["rest_is_exact"], true);
    EXPECT_THAT(run_supple_json({"inspect", in("face.supple")})["curves"], ElementsAre("ctrl.puff", "ctrl.smile"));
    const auto scored = run_supple_json(
        {"eval", in("face.supple"), "--rig", in("train.fbx"), "--clip", in("test.fbx"), in("test.pc2")});
    EXPECT_LT(share_left(scored), 0.05);

    write_face("other", "another", 2);
    EXPECT_THAT(codes(run_supple_json({"bake", in("face.supple"), "--rig", in("train.fbx"), "--anim", in("other.fbx"),
                                       "-o", in("rest.pc2")})),
                Contains("missing_curves"));
    EXPECT_LT(furthest(read_frames(in("rest.pc2"))[7], make_tube().rest), 1e-4F);
    train.back() = "ctrl.frown";
    EXPECT_EQ(run_supple_json(train, 1)["error"]["code"], "name_not_found");
}

TEST_F(OtherInputs, AModelFollowsABaseCacheInEverySpace) {
    write_chain("train", 1);
    const Frames truth = write_chain("test", 2);
    const std::vector<std::string> eval = {"eval",   in("chain.supple"), "--rig",       in("train.fbx"),
                                           "--clip", in("test.fbx"),     in("test.pc2")};
    for (const char* space : {"before", "after", "surface"}) {
        run_supple_json({"train", "--rig", in("train.fbx"), "--clip", in("train.fbx"), in("train.pc2"), "--base",
                         in("train-base.pc2"), "--delta-space", space, "-o", in("chain.supple")});
        std::vector<std::string> with_base = eval;
        with_base.insert(with_base.end(), {"--base", in("test-base.pc2")});
        const auto scored = run_supple_json(with_base);
        EXPECT_LT(share_left(scored), 0.15) << space;
        EXPECT_LT(scored["skinning"]["max_mm"], 10.01) << "the bulge alone";

        run_supple_json({"bake", in("chain.supple"), "--rig", in("train.fbx"), "--anim", in("test.fbx"), "--base",
                         in("test-base.pc2"), "--frames", "5:9", "-o", in("baked.pc2")});
        EXPECT_LT(furthest(read_frames(in("baked.pc2"))[2], truth[7]), 0.3F) << space;
    }
    EXPECT_EQ(run_supple_json(eval, 1)["error"]["code"], "base_missing");
}

TEST_F(OtherInputs, ABrokenFrameOfTheBaseIsLeftOut) {
    write_chain("train", 1);
    Frames base = read_frames(in("train-base.pc2"));
    base[50][3].x = NAN;
    write_frames(in("train-base.pc2"), base, {});
    const auto checked = run_supple_json({"check", "--rig", in("train.fbx"), "--clip", in("train.fbx"), in("train.pc2"),
                                          "--base", in("train-base.pc2")});
    EXPECT_EQ(checked["frames"], 199);
    EXPECT_THAT(codes(checked), Contains("base_frames_missing"));
}

}  // namespace
}  // namespace supple::testing
