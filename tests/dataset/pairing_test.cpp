#include "dataset/pairing.h"

#include <gmock/gmock.h>

#include <functional>

#include "dataset/game_skin.h"
#include "dataset/memory_cache.h"
#include "support/errors.h"
#include "support/tube_export.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

struct Files {
    Rig rig = make_tube();
    std::vector<Pose> poses = bend_tube(rig, 40, 1);
    Frames frames = bulge_tube(rig, poses);
    std::vector<Track> tracks;
    ClipOptions options;
    Findings findings;

    void move_points(const std::function<Point(Point)>& move) {
        for (std::vector<Point>& frame : frames) std::ranges::transform(frame, frame.begin(), move);
    }

    // Exports the frames so that `alignment` brings them back.
    Pairing pair(const Alignment& alignment = {}) {
        Frames exported = frames;
        for (std::vector<Point>& frame : exported) align(inverse(alignment), frame);
        const MemoryCache cache(exported, tracks);
        const Timeline timeline{.frame_count = poses.size(),
                                .pose = [&](double frame) { return poses[static_cast<size_t>(frame)]; }};
        findings.clear();
        return find_pairing({rig, timeline, cache, {"rig.fbx", "anim.fbx", "sim.abc"}, options}, findings);
    }

    std::string refusal() {
        return error_of([&] {
            pair(kFromMetresZUp);
            throw_first_error(findings);
        });
    }

    void expect_found(const Alignment& alignment) {
        const Pairing found = pair(alignment);
        EXPECT_EQ(to_text(found.standing.alignment), to_text(alignment));
        EXPECT_EQ(found.timing.offset, 0);
        EXPECT_THAT(to_lines(findings),
                    AllOf(Not(HasSubstr("error ")), Not(HasSubstr("cache_offset")), Not(HasSubstr("root_motion"))));
    }

    // Makes each half of the tube a mesh of its own.
    void cut_in_two() {
        Mesh half = make_tube(12).meshes[0];
        rig = make_tube(24);
        rig.meshes = {half, half};
        rig.meshes[1].name = "upper";
        rig.meshes[1].first_vertex = half.vertex_count;
        frames = bulge_tube(rig, poses);
    }
};

TEST(Pairing, FindsAndReportsACacheInMetresWithZUp) {
    Files files;
    files.pair(kFromMetresZUp);
    ASSERT_EQ(files.findings.size(), 2U);
    EXPECT_THAT(files.findings[0].message, HasSubstr("sim.abc is in metres and the rig in centimetres"));
    EXPECT_THAT(files.findings[1].message, HasSubstr("(x, z, -y)"));
}

TEST(Pairing, FindsEveryChangeOfAxesAndUnitsOnASymmetricMesh) {
    Files files;
    const std::array scales = {1.0, 0.1, 10.0, 100.0, 2.54, 30.48, 0.01, 1 / 2.54, 1e4, 12.0, 1000.0};
    std::array<int, 3> order = {0, 1, 2};
    size_t tried = 0;
    do {
        for (int signs = 0; signs < 8; ++signs) {
            Alignment alignment{.scale = scales[tried++ % scales.size()]};
            for (int row = 0; row < 3; ++row)
                alignment.axes[row] = static_cast<Axis>(2 * order[row] + (signs >> row) % 2);
            files.expect_found(alignment);
        }
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST(Pairing, FindsTheAxesFromOneFrameAtRest) {
    Files files;
    files.poses = {rest_pose(files.rig)};
    files.frames = {files.rig.rest};
    files.expect_found({0.1, {Axis::kMinusX, Axis::kPlusY, Axis::kMinusZ}});
}

TEST(Pairing, DoesNotMirrorAFlatMesh) {
    Files files;
    for (Point& point : files.rig.rest) point.z = 0;
    files.poses = {rest_pose(files.rig)};
    files.frames = {files.rig.rest};
    files.expect_found(kFromMetresZUp);
    files.expect_found({});
}

TEST(Pairing, AcceptsLooseClothThatHangsFromAFewPins) {
    for (uint32_t seed = 0; seed < 10; ++seed) {
        Files files;
        // The rig carries all of it on the root, while the cloth swings on its own and stretches.
        files.poses = bend_tube(files.rig, 40, seed, 20);
        std::vector<Pose> swings = bend_tube(files.rig, 40, seed + 100, 70);
        for (size_t frame = 0; frame < swings.size(); ++frame)
            swings[frame].skinning[0] = files.poses[frame].skinning[0];
        for (Pose& swing : swings) swing.skinning[2] = swing.skinning[1];
        files.frames = bulge_tube(files.rig, swings, 6);
        for (Pose& pose : files.poses) pose.skinning.assign(3, SkinningMatrix(pose.skinning[0]));
        files.expect_found(kFromMetresZUp);
        files.expect_found({});
    }
}

TEST(Pairing, RefusesAnotherAnimation) {
    for (uint32_t seed = 2; seed < 12; ++seed) {
        Files files;
        files.poses = bend_tube(files.rig, 40, seed);
        EXPECT_THAT(files.refusal(), StartsWith("wrong_animation: sim.abc does not show the animation in anim.fbx"));
    }
}

TEST(Pairing, RefusesAnAnimationThatMovesNothing) {
    Files files;
    files.poses.assign(files.poses.size(), rest_pose(files.rig));
    EXPECT_THAT(files.refusal(), AllOf(StartsWith("animation_still"), HasSubstr("--take")));
}

TEST(Pairing, RefusesARigThatLostItsWeights) {
    Files files;
    for (Pose& pose : files.poses) pose.skinning[0] = SkinningMatrix(1);
    for (Influence& influence : files.rig.skin.influences) influence.bone = 0;
    EXPECT_THAT(files.refusal(), StartsWith("rig_not_skinned"));
}

TEST(Pairing, RefusesShuffledVerticesOfAnotherAnimation) {
    Files files;
    for (std::vector<Point>& frame : files.frames) std::shuffle(frame.begin(), frame.end(), std::mt19937(3));
    files.poses = bend_tube(files.rig, 40, 2);
    EXPECT_THAT(files.refusal(), StartsWith("vertex_order"));
}

TEST(Pairing, FindsTwoVerticesThatChangedPlaces) {
    Files files;
    for (std::vector<Point>& frame : files.frames) std::swap(frame[3], frame[250]);
    const std::vector<uint32_t> points = cache_points(files.pair().runs, 400);
    EXPECT_THAT(std::span(points).subspan(2, 3), ElementsAre(2, 250, 4));
}

TEST(Pairing, TellsMeshesOfOneSizeApartByHowTheyMove) {
    Files files;
    files.cut_in_two();
    for (std::vector<Point>& frame : files.frames) std::rotate(frame.begin(), frame.begin() + 192, frame.end());
    files.tracks = {{"/a", 192}, {"/b", 192}};
    EXPECT_THAT(files.pair(kFromMetresZUp).runs, ElementsAre(VertexRun{0, 192, 192}, VertexRun{192, 0, 192}));
    EXPECT_EQ(files.findings.at(0).code, "matched_by_shape");
    files.tracks = {};
    EXPECT_EQ(cache_points(files.pair(kFromMetresZUp).runs, 384)[5], 197U);
}

TEST(Pairing, LetsVerticesThatTheRigHasInOnePlacePart) {
    Files files;
    files.cut_in_two();
    // The last ring of the lower half and the first of the upper are closed lips, which the cache opens.
    for (size_t side = 0; side < kTubeSides; ++side) {
        files.rig.rest[192 + side] = files.rig.rest[176 + side];
        std::copy_n(&files.rig.skin.influences[2 * (176 + side)], 2, &files.rig.skin.influences[2 * (192 + side)]);
    }
    files.frames = bulge_tube(files.rig, files.poses);
    for (std::vector<Point>& frame : files.frames) {
        for (size_t vertex = 192; vertex < 208; ++vertex)
            frame[vertex] = glm::mix(frame[vertex], frame[vertex + 16], 0.1F);
        std::ranges::reverse(frame);
    }
    files.options.cache.vertex_order = Repair::kAlways;
    const std::vector<uint32_t> points = cache_points(files.pair().runs, 384);
    for (uint32_t vertex = 0; vertex < 384; ++vertex) ASSERT_EQ(points[vertex], 383 - vertex);
}

TEST(Pairing, RefusesAScaleOrTurnThatIsNoChangeOfUnitsOrAxes) {
    Files scaled, turned, zeros;
    scaled.move_points([](Point point) { return point * 1.1F; });
    EXPECT_THAT(scaled.refusal(), StartsWith("cache_transformed: sim.abc is scaled by 1.1"));
    const glm::mat3 turn(glm::rotate(glm::mat4(1), glm::radians(30.0F), Point(0, 0, 1)));
    turned.move_points([&](Point point) { return turn * point; });
    EXPECT_THAT(turned.refusal(), StartsWith("cache_transformed: sim.abc is turned by 30 degrees"));
    zeros.move_points([](Point) { return Point(0); });
    EXPECT_THAT(zeros.refusal(), StartsWith("cache_transformed: sim.abc is scaled by 0 "));
}

TEST(Pairing, DoesNotTakeLaggingClothForALateCache) {
    TubeExport tube(true);
    Files files;
    files.poses = tube.poses;
    files.frames = tube.frames;
    for (size_t frame = 2; frame < files.frames.size(); ++frame) {
        std::copy_n(tube.frames[frame - 2].begin(), 368, files.frames[frame].begin());
    }
    files.expect_found({});
}

TEST(Dataset, NamesTheFrameAndVertexThatAreNotFinite) {
    Files files;
    files.frames[39][123].z = -INFINITY;
    const Dataset data(files.rig, files.poses, std::make_shared<MemoryCache>(files.frames));
    EXPECT_THAT(error_of([&] { data.read_truth(39, files.frames[0]); }),
                AllOf(StartsWith("cache_not_finite: frame 39 of the cache"), HasSubstr("vertex 123 of mesh")));
}

TEST(Dataset, SkinsMeshesWithoutATrackAndKnowsWhichVerticesAreOne) {
    Files files;
    const Clip clip{"sim.abc",
                    std::make_shared<MemoryCache>(files.frames),
                    {{{0, 0, 200}, {200, 7, 1}}},
                    {{9, 9}},
                    {files.poses[9]}};
    const Dataset data(files.rig, {clip, clip}, {});
    std::vector<Point> truth(400);
    data.read_truth(1, truth);
    EXPECT_EQ(truth[200], files.frames[9][7]);
    EXPECT_EQ(truth[210], bulge_tube(files.rig, clip.poses, 0)[0][210]);
    EXPECT_THAT(std::span(data.shared_vertices()).subspan(199, 3), ElementsAre(199, 7, 201));
    EXPECT_THAT(data.clip_starts(), ElementsAre(0, 1));
}

TEST(GameSkin, KeepsTheStrongestInfluencesInStepsThatSumToOne) {
    const Skin skin{{0, 4}, {{0, 0.05F}, {1, 0.5F}, {2, 0.2F}, {3, 0.25F}}, {1}};
    const Skin game = game_skin(skin, {.influences = 3, .weight_bits = 4, .skinning = SkinningMethod::kLinear});
    ASSERT_THAT(game.starts, ElementsAre(0, 3));
    EXPECT_EQ(game.influences[0].bone, 1U);
    EXPECT_FLOAT_EQ(game.influences[0].weight, 8.0F / 15);
    EXPECT_FLOAT_EQ(game.influences[1].weight, 3.0F / 15);
    EXPECT_FLOAT_EQ(game.influences[2].weight, 4.0F / 15);
    EXPECT_TRUE(game.dual_quaternion_share.empty());
}

}  // namespace
}  // namespace supple::testing
