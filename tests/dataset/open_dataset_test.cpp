#include "dataset/open_dataset.h"

#include <gmock/gmock.h>

#include "dataset/like.h"
#include "dataset/memory_cache.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Dataset open(const DatasetSource& source) {
    Progress silent;
    return open_dataset(source, silent);
}

struct OpenDataset : ::testing::Test {
    TemporaryFolder folder;
    Scene scene = tube_scene(20);
    Frames frames = bulge_tube(scene.rig, poses_of(scene));
    std::filesystem::path rig = folder / "tube.fbx", cache = folder / "tube.pc2";
    DatasetSource source{{rig}, {{rig, cache}}};

    OpenDataset() {
        write_fbx(rig, scene);
        write_frames(cache, frames);
    }

    std::string refusal() const {
        return error_of([&] { open(source); });
    }

    // Joins the tube with another file's, whose skinning must stay what it was alone.
    Rig expect_joined(const Scene& other, const Alignment& to_first = {}) {
        write_fbx(folder / "other.fbx", other);
        const Character character = read_character({rig, folder / "other.fbx"});
        const Character alone = read_character({folder / "other.fbx"});
        std::vector<Point> joined(800), second(400), first(400);
        deform(character.rig, Motion(character, rig).pose_of(5), {}, joined);
        deform(scene.rig, poses_of(scene)[5], {}, first);
        deform(alone.rig, Motion(alone, rig).pose_of(5), {}, second);
        align(to_first, second);
        EXPECT_LT(furthest(first, joined), 1e-3F);
        EXPECT_LT(furthest(second, std::span(joined).subspan(400)), 1e-3F);
        return character.rig;
    }

    CacheMapping like(Frames shown, Findings& findings) const {
        for (std::vector<Point>& frame : shown) align(inverse(kFromMetresZUp), frame);
        const Character character = read_character({rig});
        return map_like(character, Motion(character, rig), MemoryCache(shown), "like.pc2", findings);
    }
};

TEST_F(OpenDataset, PairsTheChosenFramesOfEveryClip) {
    write_frames(folder / "plain.pc2", frames, {});
    source.clips.push_back({rig, folder / "plain.pc2"});
    for (ClipSource& clip : source.clips) clip.options.frames = {5, 9};
    const Dataset data = open(source);
    ASSERT_EQ(data.frame_count(), 10U);
    std::vector<Point> points(400);
    for (const size_t frame : {2, 7}) {
        data.read_truth(frame, points);
        EXPECT_LT(furthest(points, frames[7]), 1e-4F);
        EXPECT_LT(furthest(bulge_tube(data.rig(), {data.poses()[frame]})[0], frames[7]), 1e-3F);
    }
    EXPECT_THAT(data.describe_frame(7), AllOf(StartsWith("frame 7 of"), HasSubstr("plain.pc2")));
}

TEST_F(OpenDataset, RestatesUnitsWithoutMovingVertices) {
    source.rig_options.metres_per_unit = 0.001;
    const Dataset data = open(source);
    EXPECT_EQ(data.rig().space.metres_per_unit, 0.001);
    EXPECT_LT(furthest(data.rig().rest, scene.rig.rest), 1e-4F);
    EXPECT_THAT(data.findings().at(0).message, HasSubstr("in decimetres and the rig in millimetres"));
}

TEST_F(OpenDataset, RefusesOtherFrameCountsThatNoOffsetExplains) {
    write_frames(cache, bulge_tube(scene.rig, poses_of(tube_scene(19, 2))));
    EXPECT_THAT(refusal(), AllOf(StartsWith("frame_count_mismatch"), HasSubstr("tube.pc2 has 19 frames"),
                                 HasSubstr("tube.fbx has 20")));
}

TEST_F(OpenDataset, RefusesARigTwiceAndARigWithoutMeshes) {
    source.rigs = {rig, folder / "." / "tube.fbx"};
    EXPECT_THAT(refusal(), StartsWith("rig_repeated"));
    write_fbx(folder / "joints.fbx", {.nodes = scene.nodes});
    source.rigs = {folder / "joints.fbx"};
    EXPECT_THAT(refusal(), StartsWith("rig_without_mesh"));
}

TEST_F(OpenDataset, JoinsFilesByBoneName) {
    Scene sleeve = scene;
    for (Point& point : sleeve.rig.rest) point.x += 30;
    sleeve.rig.skin.dual_quaternion_share.assign(400, 1);
    EXPECT_EQ(expect_joined(sleeve).bones.size(), 3U);
}

TEST_F(OpenDataset, JoinsAFileInOtherUnits) {
    Scene sleeve = scene;
    sleeve.rig.space.metres_per_unit = 1;
    for (Point& point : sleeve.rig.rest) point /= 100.0F;
    for (Node& node : sleeve.nodes) node.placement.translation /= 100.0;
    for (Bone& bone : sleeve.rig.bones) bone.inverse_bind[3].y /= 100;
    EXPECT_EQ(expect_joined(sleeve, {.scale = 100}).bones.size(), 3U);
}

TEST_F(OpenDataset, GivesABoneThatIsBoundInTwoPosesTwoMatrices) {
    Scene sleeve = scene;
    sleeve.rig.bones[2].inverse_bind[3].x = 5;
    EXPECT_EQ(expect_joined(sleeve).bones.at(3).name, "bone2#2");
}

TEST_F(OpenDataset, BakesLikeAShorterCacheOrOneThatStartsAtRest) {
    Findings findings;
    EXPECT_EQ(like({frames[0], frames[1], frames[2]}, findings).alignment, kFromMetresZUp);
    Frames other = bulge_tube(scene.rig, poses_of(tube_scene(30, 2)));
    EXPECT_EQ(like(other, findings).alignment, kFromMetresZUp);
    other.erase(other.begin());
    EXPECT_THAT(error_of([&] { like(other, findings); }), StartsWith("wrong_animation"));
}

TEST_F(OpenDataset, BakesLikeAnOffsetCacheWithAWarning) {
    for (std::vector<Point>& frame : frames) {
        for (Point& point : frame) point.z += 300;
    }
    Findings findings;
    EXPECT_EQ(like(frames, findings).alignment, kFromMetresZUp);
    EXPECT_EQ(findings.back().code, "cache_offset");
    EXPECT_EQ(findings.back().severity, Severity::kWarning);
}

TEST(RealDataset, OpensTheMayaPairAsItIs) {
    SKIP_WITHOUT_SHARED_DATA();
    const std::filesystem::path folder = shared_data() / "dem-bones", rig = folder / "Bone_All.fbx";
    const Dataset data = open({{rig}, {{rig, folder / "Bone_Anim.abc"}}});
    EXPECT_EQ(data.frame_count(), 400U);
    EXPECT_TRUE(data.findings().empty());
    EXPECT_THAT(data.describe_frame(399), HasSubstr("(its frame 400)"));
    std::vector<Point> points(754);
    data.read_truth(0, points);
    EXPECT_LT(furthest(points, data.rig().rest), 1e-3F);
}

}  // namespace
}  // namespace supple::testing
