#include "dataset/pairing.h"

#include <gmock/gmock.h>

#include <functional>
#include <limits>

#include "dataset/memory_cache.h"
#include "support/errors.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const Alignment kMetresZUp{100, {Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY}};

struct Pair {
    Rig rig = make_tube();
    std::vector<Pose> poses = bend_tube(rig, 40, 1);
    Frames frames = bulge_tube(rig, poses);
    Findings findings;

    void move_points(const std::function<Point(Point, size_t frame)>& move) {
        for (size_t frame = 0; frame < frames.size(); ++frame) {
            for (Point& point : frames[frame]) point = move(point, frame);
        }
    }

    // Exports the frames so that `alignment` brings them back.
    Clip pair(const Alignment& alignment = {}) {
        Frames exported = frames;
        for (std::vector<Point>& frame : exported) align(inverse(alignment), frame);
        Clip clip{.cache_name = "sim.abc", .cache = std::make_shared<MemoryCache>(exported), .poses = poses};
        findings.clear();
        pair_clip(rig, clip, {"rig.fbx", "anim.fbx", "sim.abc"}, findings);
        return clip;
    }

    std::string refusal(const Alignment& alignment = kMetresZUp) {
        return error_of([&] {
            pair(alignment);
            throw_first_error(findings);
        });
    }

    void expect_found(const Alignment& alignment) {
        const Alignment found = pair(alignment).mapping.alignment;
        EXPECT_EQ(to_text(found), to_text(alignment));
        for (const Finding& finding : findings) EXPECT_NE(finding.severity, Severity::kError) << finding.message;
    }
};

TEST(Pairing, LeavesACleanPairAlone) {
    Pair files;
    EXPECT_EQ(files.pair().mapping.alignment, Alignment{});
    EXPECT_TRUE(files.findings.empty());
}

TEST(Pairing, FindsAndReportsACacheInMetresWithZUp) {
    Pair files;
    Clip clip = files.pair(kMetresZUp);
    ASSERT_EQ(files.findings.size(), 2U);
    EXPECT_THAT(files.findings[0].message, HasSubstr("sim.abc is in metres and the rig in centimetres"));
    EXPECT_THAT(files.findings[1].message, HasSubstr("(x, z, -y)"));

    const Dataset data(files.rig, {std::move(clip)}, {});
    std::vector<Point> truth(files.rig.rest.size());
    data.read_truth(7, truth);
    for (size_t vertex = 0; vertex < truth.size(); ++vertex) {
        ASSERT_LT(glm::distance(truth[vertex], files.frames[7][vertex]), 1e-4F);
    }
}

TEST(Pairing, FindsEveryChangeOfAxesAndUnitsOnASymmetricMesh) {
    Pair files;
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
    Pair files;
    files.poses = {rest_pose(files.rig)};
    files.frames = {files.rig.rest};
    files.expect_found({0.1, {Axis::kMinusX, Axis::kPlusY, Axis::kMinusZ}});
}

TEST(Pairing, DoesNotMirrorAFlatMesh) {
    Pair files;
    for (Point& point : files.rig.rest) point.z = 0;
    files.poses = {rest_pose(files.rig)};
    files.frames = {files.rig.rest};
    files.expect_found(kMetresZUp);
    files.expect_found({});
}

TEST(Pairing, AcceptsLooseClothThatHangsFromAFewPins) {
    for (uint32_t seed = 0; seed < 10; ++seed) {
        Pair files;
        // The rig carries all of it on the root, while the cloth swings on its own and stretches.
        files.poses = bend_tube(files.rig, 40, seed, 20);
        std::vector<Pose> swings = bend_tube(files.rig, 40, seed + 100, 70);
        for (size_t frame = 0; frame < swings.size(); ++frame)
            swings[frame].skinning[0] = files.poses[frame].skinning[0];
        for (Pose& swing : swings) swing.skinning[2] = swing.skinning[1];
        files.frames = bulge_tube(files.rig, swings, 6);
        for (Pose& pose : files.poses) pose.skinning.assign(3, SkinningMatrix(pose.skinning[0]));
        files.expect_found(kMetresZUp);
        files.expect_found({});
    }
}

TEST(Pairing, RefusesAnotherAnimation) {
    for (uint32_t seed = 2; seed < 12; ++seed) {
        Pair files;
        files.poses = bend_tube(files.rig, 40, seed);
        EXPECT_THAT(files.refusal(), StartsWith("wrong_animation: sim.abc does not show the animation in anim.fbx"));
    }
}

TEST(Pairing, RefusesRandomPosesThatAreOneFrameLate) {
    Pair files;
    std::rotate(files.frames.begin(), files.frames.end() - 1, files.frames.end());
    EXPECT_THAT(files.refusal(), StartsWith("wrong_animation"));
}

TEST(Pairing, RefusesAnAnimationThatMovesNothing) {
    Pair files;
    files.poses.assign(files.poses.size(), rest_pose(files.rig));
    EXPECT_THAT(files.refusal(), AllOf(StartsWith("animation_still"), HasSubstr("--take")));
}

TEST(Pairing, RefusesShuffledVertices) {
    Pair files;
    for (std::vector<Point>& frame : files.frames) std::shuffle(frame.begin(), frame.end(), std::mt19937(3));
    EXPECT_THAT(files.refusal(), StartsWith("vertex_order"));
    EXPECT_THAT(files.refusal({}), StartsWith("vertex_order"));
}

TEST(Pairing, RefusesAnOffsetAndGivesItsSize) {
    for (const float cm : {2.0F, 30.0F, 5000.0F}) {
        Pair files;
        const std::string expected = "cache_offset: sim.abc is moved by " + std::to_string(static_cast<int>(cm));
        files.frames = bulge_tube(files.rig, files.poses, 0);
        files.move_points([&](Point point, size_t) { return point + Point(0, cm, 0); });
        EXPECT_THAT(files.refusal(), StartsWith(expected + "0 mm"));
        EXPECT_EQ(to_text(files.pair(kMetresZUp).mapping.alignment), to_text(kMetresZUp));
    }
}

TEST(Pairing, RefusesAScaleThatIsNoRatioOfUnits) {
    Pair files;
    files.move_points([](Point point, size_t) { return point * 1.1F; });
    EXPECT_THAT(files.refusal(), StartsWith("cache_transformed: sim.abc is scaled by 1.1"));
}

TEST(Pairing, RefusesATurnThatIsNoChangeOfAxes) {
    Pair files;
    const glm::mat3 turn(glm::rotate(glm::mat4(1), glm::radians(30.0F), Point(0, 0, 1)));
    files.move_points([&](Point point, size_t) { return turn * point; });
    EXPECT_THAT(files.refusal(), StartsWith("cache_transformed: sim.abc is turned by 30 degrees"));
}

TEST(Pairing, RefusesRootMotionInTheCacheAlone) {
    Pair files;
    files.move_points([](Point point, size_t frame) { return point + Point(5 * frame, 0, 0); });
    EXPECT_THAT(files.refusal(), StartsWith("root_motion"));
}

TEST(Pairing, NamesASampledFrameThatExploded) {
    Pair files;
    for (Point& point : files.frames[39]) point *= 1e6F;
    EXPECT_THAT(files.refusal(), StartsWith("frame_exploded: frame 39 of sim.abc"));
}

TEST(Pairing, RefusesACacheOfZeros) {
    Pair files;
    files.move_points([](Point, size_t) { return Point(0); });
    EXPECT_THAT(files.refusal(), StartsWith("cache_transformed: sim.abc is scaled by 0 "));
}

TEST(Dataset, NamesTheFrameAndVertexThatAreNotFinite) {
    for (const float broken : {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()}) {
        Pair files;
        files.frames[39][123].z = broken;
        EXPECT_THAT(files.refusal(), AllOf(StartsWith("cache_not_finite: frame 39 of sim.abc"),
                                           HasSubstr("vertex 123 of mesh"), HasSubstr("1 of 400")));
    }
}

TEST(Dataset, NumbersTheChosenFramesOfAllClips) {
    Pair files;
    Clip whole = files.pair(), part = whole;
    part.cache_name = "other.abc";
    part.first_frame = 10;
    part.poses = {files.poses[10], files.poses[11]};
    const Dataset data(files.rig, {whole, part}, {});
    EXPECT_EQ(data.frame_count(), 42U);
    EXPECT_THAT(data.clip_starts(), ::testing::ElementsAre(0, 40));
    EXPECT_EQ(data.describe_frame(41), "frame 11 of other.abc");
    std::vector<Point> truth(files.rig.rest.size());
    data.read_truth(41, truth);
    EXPECT_EQ(truth, files.frames[11]);
}

}  // namespace
}  // namespace supple::testing
