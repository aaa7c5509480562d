// Repairs that need more than one fault to show, and the options that override repairs.
#include <gmock/gmock.h>

#include "dataset/faults.h"
#include "dataset/fingerprint.h"
#include "support/errors.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct Repairs : ::testing::Test {
    TemporaryFolder folder;
    SpoiledExport files{true};
    std::string found;

    void spoil(std::initializer_list<std::string_view> names, uint32_t seed = 1) {
        std::mt19937 random(seed);
        for (const std::string_view name : names) {
            const auto fault = std::ranges::find(all_faults(), name, &Fault::name);
            ASSERT_NE(fault, all_faults().end()) << name;
            fault->spoil(files, random);
        }
    }

    Dataset open() {
        Progress silent;
        Dataset data = open_dataset(files.write(folder), silent);
        found = to_lines(data.findings());
        return data;
    }
    std::string refusal() {
        return error_of([&] { open(); });
    }
};

TEST_F(Repairs, FindsTheOrderAndSeamsOfACacheWhoseRootTurns) {
    for (const char* fault : {"shuffled", "split vertices", "split cache"}) {
        for (uint32_t seed = 0; seed < 4; ++seed) {
            SCOPED_TRACE(fmt::format("{}, seed {}", fault, seed));
            files = SpoiledExport(seed % 2 == 0, seed);
            spoil({fault, "root motion in the cache", seed < 2 ? "units" : "handedness"}, seed);
            EXPECT_LT(files.worst_miss(open()), 0.01F);
        }
    }
}

TEST_F(Repairs, FindsPreRollAtARateThatNoClockStates) {
    for (uint32_t seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        files = SpoiledExport(seed % 2 == 0, seed);
        spoil({"pre-roll", "half rate"}, seed);
        const Dataset data = open();
        EXPECT_EQ(data.frame_count(), 30U) << found;
        EXPECT_LT(files.worst_miss(data), 0.01F) << found;
    }
}

TEST_F(Repairs, FindsAFrozenShapeThatTheRootCarriesOn) {
    for (const char* last : {"units", "rounded"}) {
        files = SpoiledExport(false, 10261);
        spoil({"frozen", "root motion in the cache", last});
        EXPECT_EQ(open().frame_count(), 54U);
        EXPECT_THAT(found, HasSubstr("frozen shapes in 6 of 60 frames"));
    }
}

TEST_F(Repairs, FollowsASlipThroughATurnOfTheMotionAndToTheEnd) {
    files = SpoiledExport(true, 11270);
    spoil({"lost frame", "root motion in the cache"});
    EXPECT_LT(files.worst_miss(open()), 0.01F) << found;
    files = SpoiledExport(true, 11180);
    spoil({"lost frame", "late"});
    EXPECT_LT(files.worst_miss(open()), 0.01F) << found;
}

TEST_F(Repairs, DoesNotTakeHalfAClipOfWrongPosesForTheUsual) {
    files = SpoiledExport();
    std::copy_n(TubeExport(false, 2).frames.begin(), 30, files.frames.begin() + 30);
    const CheckedDataset checked = files.check(folder);
    EXPECT_LT(checked.data ? files.worst_miss(*checked.data) : 0, 0.01F) << to_lines(checked.findings);
}

TEST_F(Repairs, WarnsOfAnOffsetThatNoiseKeepsFromBeingSure) {
    std::mt19937 random(1);
    const auto noise = [&] { return static_cast<float>(random() % 201) / 1000 - 0.1F; };
    files.move_points([&](Point point, size_t) { return point + Point{noise(), noise(), noise()}; });
    open();
    EXPECT_EQ(found, "");
    files.move_points([](Point point, size_t) { return point + Point(0, 0.5, 0); });
    open();
    EXPECT_THAT(found, AllOf(StartsWith("warning cache_offset"), HasSubstr("--align")));
}

// Each vertex travels as far in any one frame as in any other.
TEST_F(Repairs, FindsTheOffsetOfASteadyMotion) {
    for (const char* fault : {"late", "early"}) {
        files = SpoiledExport();
        for (Channel& channel : files.animation.takes[0].layers[0].channels) {
            for (Keys& keys : channel.components) std::ranges::fill(keys.values, 0.0F);
            std::vector<float>& bend = channel.components[2].values;
            if (channel.target == 2) std::iota(bend.begin(), bend.end(), 0.0F);
        }
        files.simulate();
        spoil({fault});
        EXPECT_LT(files.worst_miss(open()), 0.01F) << found;
        EXPECT_THAT(found, HasSubstr("info frame_offset"));
    }
}

TEST_F(Repairs, WeldsOnlyTheCopiesThatNoSoundFrameParts) {
    spoil({"split in both"});
    files.frames[17][401].x += 0.05F;
    files.frames[18][402].x += 1e4F;
    files.frames[19][403].x += 1e-5F;
    Skin& skin = files.rig.rig.skin;
    skin.influences[skin.starts[404]].weight -= 0.01F;
    skin.influences[skin.starts[404] + 1].weight += 0.01F;
    const std::vector<uint32_t>& origin = files.origin;
    const Dataset data = open();
    EXPECT_THAT(std::span(data.shared_vertices()).subspan(400, 5),
                ElementsAre(origin[400], 401, origin[402], origin[403], 404));
    files.options.cache.keeps_split_vertices = true;
    EXPECT_EQ(open().shared_vertices()[400], 400U);
}

TEST_F(Repairs, WarnsWhereCopiesThatWereMatchedAsOnePart) {
    spoil({"split in both"});
    files.frames[17][401].x += 0.05F;
    spoil({"shuffled"});
    EXPECT_THAT(open().findings(),
                Contains(AllOf(Field(&Finding::code, "parted_vertices"), Field(&Finding::frames, ElementsAre(17)))));
}

TEST_F(Repairs, BrokenFramesCanBeKeptOrRefused) {
    spoil({"NaN", "frozen"});
    EXPECT_EQ(open().frame_count(), 53U);
    files.options.cache.broken_frames = BrokenFrames::kKeep;
    EXPECT_EQ(open().frame_count(), 59U);
    EXPECT_THAT(found, AllOf(HasSubstr("1 of 60 frames, left out"), HasSubstr("6 of 60 frames, kept")));
    files.options.cache.broken_frames = BrokenFrames::kRefuse;
    EXPECT_THAT(refusal(), StartsWith("cache_not_finite"));
}

TEST_F(Repairs, SubFramesCanBeKeptOrDropped) {
    spoil({"sub-frames"});
    files.options.cache.sub_frames = Repair::kNever;
    EXPECT_EQ(open().frame_count(), 119U);
    files = SpoiledExport(true);
    spoil({"50 a second"});
    EXPECT_EQ(open().frame_count(), 99U);
    files.options.cache.sub_frames = Repair::kAlways;
    EXPECT_EQ(open().frame_count(), 20U);
}

TEST_F(Repairs, OddWeightsAndBonesCanBeRefused) {
    for (const auto& [fault, code] : {std::pair{"heavy weights", "weights_normalised"},
                                      {"unweighted in both", "unweighted_vertices"},
                                      {"missing still bone", "missing_bones"},
                                      {"extra bone", "extra_bones"},
                                      {"namespace", "bone_namespace"}}) {
        files = SpoiledExport();
        files.rig_options = {.refuses_uneven_weights = true, .unweighted = Unweighted::kRefuse};
        files.options.needs_exact_bones = true;
        EXPECT_EQ(open().frame_count(), 60U);
        spoil({fault});
        EXPECT_THAT(refusal(), StartsWith(code));
    }
}

TEST_F(Repairs, BlendShapesThatAreLearnedLeaveTheSkinAndChangeItsFingerprint) {
    spoil({"blend shape"});
    const Dataset applied = open();
    files.rig_options.learns_blend_shapes = true;
    const Dataset learned = open();
    const Pose& pose = learned.poses()[9];
    EXPECT_EQ(pose.curves, applied.poses()[9].curves);
    EXPECT_LT(furthest(bulge_tube(learned.rig(), {pose})[0], bulge_tube(make_tube(), {pose})[0]), 1e-3F);
    EXPECT_GT(furthest(bulge_tube(applied.rig(), {pose})[0], bulge_tube(make_tube(), {pose})[0]), 0.1F);
    EXPECT_NE(skin_fingerprint(learned.rig(), learned.rig().meshes[0]),
              skin_fingerprint(applied.rig(), applied.rig().meshes[0]));
}

TEST(RealDataset, FindsTheFramesOfBlendersCachesOfAGltfFigure) {
    SKIP_WITHOUT_SHARED_DATA();
    const std::filesystem::path rig = shared_data() / "gltf/RiggedFigure.glb";
    for (const auto& [cache, frames, start] :
         {std::tuple{"pc2", 27U, "its sample 0 shows frame 2"}, {"mdd", 30U, "its sample 0 shows frame 1"}}) {
        Progress silent;
        const Dataset data = open_dataset(
            {{rig}, {{rig, shared_data() / "caches" / (std::string("blender3_rigged_figure.") + cache)}}}, silent);
        EXPECT_EQ(data.frame_count(), frames);
        EXPECT_THAT(to_lines(data.findings()), HasSubstr(start));
        std::vector<Point> truth(370), skinned(370);
        for (size_t frame = 0; frame < data.frame_count(); ++frame) {
            data.read_truth(frame, truth);
            deform(data.rig(), data.poses()[frame], {}, skinned);
            EXPECT_LT(furthest(truth, skinned), 1e-3F);
        }
    }
}

}  // namespace
}  // namespace supple::testing
