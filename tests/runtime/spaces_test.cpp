// Each test plants a deformation that is one fixed shape in its space, reads that shape from one frame, and plays it
// on other poses.
#include <gmock/gmock.h>

#include <numeric>

#include "dataset/deltas.h"
#include "dataset/memory_cache.h"
#include "learn/join_models.h"
#include "learn/model_writer.h"
#include "measure/player.h"
#include "runtime/kernels.h"
#include "runtime/random_model.h"
#include "scene/anchor.h"
#include "scene/triangles.h"
#include "support/errors.h"
#include "support/points.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using ::testing::Each;
using ::testing::StartsWith;
using Truth = std::function<std::vector<Point>(const Pose&)>;

constexpr DeltaSpace kBefore{}, kAfter{SUPPLE_STAGE_AFTER_SKINNING}, kSurface{SUPPLE_STAGE_SURFACE};

// Bent, and standing and facing anywhere.
std::vector<Pose> roaming_poses(const Rig& rig, size_t count) {
    std::vector<Pose> poses = bend_tube(rig, count, 3, 40);
    float angle = 0;
    for (Pose& pose : poses) {
        angle += 1.1F;
        const glm::mat4 place = glm::rotate(glm::translate(glm::mat4(1), {100 * angle, 20, -300}), angle, {1, 3, -1});
        for (SkinningMatrix& matrix : pose.skinning) matrix = place * glm::mat4(matrix);
    }
    return poses;
}

std::vector<Point> read_deltas(const Rig& rig, const DeltaSpace& space, const Pose& pose, const Truth& truth) {
    const Dataset data(rig, {pose}, std::make_shared<MemoryCache>(Frames{truth(pose)}));
    DeltaReader reader(data, space);
    const std::span<const Point> deltas = reader.read(0);
    return {deltas.begin(), deltas.end()};
}

// Coordinates are rounded to a fiftieth. Vertices past `deltas` copy the first ones.
std::string fixed_model(const Rig& rig, const DeltaSpace& space, const std::vector<Point>& deltas) {
    learn::ModelWriter writer(rig, space);
    std::vector<uint32_t> vertices(deltas.size());
    std::iota(vertices.begin(), vertices.end(), 0);
    std::vector<int8_t> levels;
    for (const Point& delta : deltas) {
        for (int axis = 0; axis < 3; ++axis) levels.push_back(static_cast<int8_t>(std::lround(delta[axis] * 50)));
    }
    writer.add_patch(vertices, 0, {learn::ModelWriter::kConstant}, levels, 0.02F / format::kConstantValue);
    for (auto copy = static_cast<uint32_t>(deltas.size()); copy < rig.rest.size(); ++copy)
        writer.add_copied_vertex(copy, copy - vertices.size());
    return writer.finish();
}

float worst_error(const Rig& rig, const DeltaSpace& space, const std::vector<Pose>& poses, const Truth& truth) {
    const Player player(fixed_model(rig, space, read_deltas(rig, space, poses[0], truth)), "model", rig);
    float worst = 0;
    std::vector<Point> points(rig.rest.size());
    for (const Pose& pose : poses) {
        player.deform(pose, points);
        worst = std::max(worst, farthest_apart(points, truth(pose)));
    }
    return worst;
}

// One unit along the area-weighted normals.
std::vector<Point> inflated(const Rig& rig, std::vector<Point> points) {
    std::vector<Point> normals(points.size(), Point(0));
    for (const auto& [a, b, c] : triangles(rig)) {
        for (const uint32_t corner : {a, b, c})
            normals[corner] += glm::cross(points[b] - points[a], points[c] - points[a]);
    }
    for (size_t vertex = 0; vertex < points.size(); ++vertex) points[vertex] += glm::normalize(normals[vertex]);
    return points;
}

std::vector<Point> outwards(const Rig& rig) {
    std::vector<Point> deltas;
    for (const Point& rest : rig.rest) deltas.push_back(Point(rest.x, 0, rest.z) / 8.0F);
    return deltas;
}

TEST(DeltaSpace, BeforeSkinningHoldsAShapeThatFollowsTheBones) {
    const Rig rig = make_tube();
    const Truth truth = [&](const Pose& pose) {
        std::vector<Point> points(rig.rest.size(), Point(1, 0.5F, -1));
        deform(rig, pose, points, points);
        return points;
    };
    EXPECT_LT(worst_error(rig, kBefore, roaming_poses(rig, 6), truth), 0.02F);
    EXPECT_GT(worst_error(rig, kAfter, roaming_poses(rig, 6), truth), 0.5F);
}

TEST(DeltaSpace, AfterSkinningHoldsASagThatTurnsWithTheCharacterAlone) {
    Rig rig = make_tube();
    std::vector<Pose> poses = roaming_poses(rig, 6);
    // A root that stays at the origin, as in many captures.
    for (Bone& bone : rig.bones) ++bone.parent;
    for (Influence& influence : rig.skin.influences) ++influence.bone;
    rig.bones.insert(rig.bones.begin(), {"ground"});
    for (Pose& pose : poses) pose.skinning.insert(pose.skinning.begin(), SkinningMatrix(1));
    EXPECT_EQ(anchor_bone(rig), 1);

    const Truth truth = [&](const Pose& pose) {
        std::vector<Point> points = deformed(rig, pose);
        for (size_t vertex = 0; vertex < points.size(); ++vertex) {
            points[vertex] += glm::mat3(pose.skinning[1]) * Point(1, rig.rest[vertex].y / 50, -0.5F);
        }
        return points;
    };
    EXPECT_LT(worst_error(rig, kAfter, poses, truth), 0.02F);
    EXPECT_GT(worst_error(rig, kBefore, poses, truth), 0.5F);
}

TEST(DeltaSpace, SurfaceHoldsAShellOverBonesThatOnlySlide) {
    const Rig rig = make_tube(49);
    std::vector<Pose> poses(5, rest_pose(rig));
    for (size_t i = 0; i < poses.size(); ++i) {
        const auto step = static_cast<float>(i);
        const glm::mat4 place = glm::rotate(glm::mat4(1), step, {1, 2, 3});
        for (int bone = 0; bone < 3; ++bone) {
            poses[i].skinning[bone] =
                glm::translate(place, Point(6 * step, 0, 3 * step - 6) * static_cast<float>(bone));
        }
    }
    const Truth truth = [&](const Pose& pose) { return inflated(rig, deformed(rig, pose)); };
    EXPECT_LT(worst_error(rig, kSurface, poses, truth), 0.08F);
    EXPECT_GT(worst_error(rig, kBefore, poses, truth), 0.5F);
    EXPECT_GT(worst_error(rig, kAfter, poses, truth), 0.5F);
}

TEST(DeltaSpace, SmoothingHidesARoughBaseAndKeepsItsTurn) {
    const Rig rig = make_tube();
    const Pose pose = {std::vector(3, roaming_poses(rig, 1)[0].skinning[0])};
    std::vector<Point> rough = deformed(rig, pose), expected;
    std::mt19937 random(1);
    for (size_t vertex = 0; vertex < rough.size(); ++vertex) {
        rough[vertex][static_cast<int>(random() % 3)] += random() % 2 == 0 ? 0.7F : -0.7F;
        expected.push_back(rough[vertex] + glm::mat3(pose.skinning[0]) * outwards(rig)[vertex]);
    }
    const auto error_with = [&](uint32_t smoothing) {
        std::vector<Point> points = rough;
        Player(fixed_model(rig, {SUPPLE_STAGE_SURFACE, smoothing}, outwards(rig)), "model", rig).apply(pose, points);
        return farthest_apart(points, expected);
    };
    EXPECT_GT(error_with(0), 0.2F);
    EXPECT_LT(error_with(8), error_with(0) / 3);
}

TEST(DeltaSpace, PlayingUndoesReadingOnAnyBaseAndInOtherAxes) {
    const Rig rig = make_tube(7);
    const Pose pose = roaming_poses(rig, 1)[0];
    const Truth truth = [&](const Pose& any) { return inflated(rig, deformed(rig, any)); };
    Rig converted = rig;
    converted.space = {1, Axis::kMinusX, Axis::kPlusZ, Axis::kMinusY};
    const Alignment to_other = alignment_between(rig.space, converted.space);
    Pose other_pose = pose;
    align(to_other, converted.rest);
    align(to_other, other_pose.skinning);
    for (const DeltaSpace& space : {kBefore, kAfter, kSurface, DeltaSpace{SUPPLE_STAGE_SURFACE, 3}}) {
        SCOPED_TRACE(space.stage);
        const std::string half = fixed_model(rig, space, read_deltas(rig, space, pose, truth));
        const std::string model = learn::blend_models(std::vector<learn::WeightedModel>(2, {"", half, 0.5F}));
        const Point shift(0.1F, -0.2F, 0.3F);
        std::vector<Point> points = deformed(converted, other_pose);
        for (Point& point : points) point += shift;
        Player(model, "model", converted).apply(other_pose, points);
        for (Point& point : points) point -= shift;
        align(inverse(to_other), points);
        EXPECT_LT(farthest_apart(points, truth(pose)), 0.02F);
    }
    EXPECT_GT(farthest_apart(deformed(rig, pose), truth(pose)), 0.9F);
}

TEST(Surface, JoinsItsFramesAcrossASplitSeam) {
    const Rig whole = make_tube(7);
    Rig split = whole;
    const auto copy = static_cast<uint32_t>(whole.rest.size());
    split.rest.push_back(whole.rest[0]);
    split.meshes[0].faces.corners[0] = copy;
    ++split.meshes[0].vertex_count;
    split.skin.influences.push_back({0, 1});
    split.skin.starts.push_back(split.skin.starts.back() + 1);
    const Pose pose = roaming_poses(whole, 1)[0];
    std::vector<Point> expected(copy), points(copy + 1);
    Player(fixed_model(whole, kSurface, outwards(whole)), "whole", whole).deform(pose, expected);
    Player(fixed_model(split, kSurface, outwards(whole)), "split", split).deform(pose, points);
    expected.push_back(expected[0]);
    EXPECT_EQ(points, expected);
}

TEST(Surface, EveryInstructionSetAndStrideGivesTheSameBits) {
    Rig rig = make_tube(3);
    rig.meshes[0].faces.sizes.resize(5);  // leaves most vertices loose
    const Pose pose = roaming_poses(rig, 1)[0];
    const std::vector<Point> skinned = deformed(rig, pose), deltas = outwards(rig);
    for (const uint32_t smoothing : {0, 3}) {
        const Player player(fixed_model(rig, {SUPPLE_STAGE_SURFACE, smoothing}, deltas), "model", rig);
        std::vector<float> scratch(player.surface().scratch_floats(), NAN);
        std::vector<Point> expected = skinned;
        ASSERT_EQ(player.surface().apply<Point>(deltas, expected, scratch), SUPPLE_OK);
        EXPECT_NEAR(glm::distance(expected[0], skinned[0]), 1, 1e-3);
        EXPECT_EQ(expected[40], skinned[40]);
        for (const runtime::Kernels& kernels : runtime::supported_kernels()) {
            std::vector<glm::vec4> wide(skinned.size(), glm::vec4(7));
            const supple_surface_job job = {sizeof job, &skinned[0].x, 12, &deltas[0].x,
                                            12,         &wide[0].x,    16, scratch.data()};
            kernels.turn_by_surface(*player.surface().get(), job, runtime::SurfaceWork::kApply);
            for (size_t i = 0; i < wide.size(); ++i) ASSERT_EQ(wide[i], glm::vec4(expected[i], 7)) << kernels.name;
        }
        std::vector<Point> collapsed(skinned.size(), Point(5));
        ASSERT_EQ(player.surface().apply<Point>(deltas, collapsed, scratch), SUPPLE_OK);
        EXPECT_THAT(collapsed, Each(Point(5)));
        EXPECT_EQ(player.surface().apply<Point>(deltas, expected, std::span(scratch).subspan(1)),
                  SUPPLE_ERROR_ARGUMENT);
    }
}

TEST(Surface, RefusesWhatHasNone) {
    Rig rig = make_tube(3);
    const Loaded on_surface(learn::ModelWriter(rig, kSurface).finish()), before(learn::ModelWriter(rig).finish());
    const auto status_of = [&](const Loaded& loaded, const std::vector<uint32_t>& corners) {
        return runtime::Surface().create<Point>(loaded.model, rig.rest, corners);
    };
    EXPECT_EQ(status_of(on_surface, {0, 1, 47}), SUPPLE_OK);
    EXPECT_EQ(status_of(on_surface, {0, 1, 48}), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(status_of(on_surface, {}), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(status_of(before, {0, 1, 47}), SUPPLE_ERROR_ARGUMENT);

    rig.meshes[0].faces = {};
    const Truth truth = [&](const Pose&) { return rig.rest; };
    EXPECT_THAT(error_of([&] { read_deltas(rig, kSurface, rest_pose(rig), truth); }), StartsWith("no_surface"));
}

TEST(Evaluate, RefusesAnAnchorThatIsNotFinite) {
    const Rig rig = make_tube(3);
    Loaded loaded(fixed_model(rig, kAfter, outwards(rig)));
    Pose pose = rest_pose(rig);
    pose.skinning[0][1][2] = NAN;
    std::vector<Point> deltas = rig.rest;
    EXPECT_EQ(loaded.instance.evaluate(view_of(pose), std::span(deltas)), SUPPLE_ERROR_POSE);
    EXPECT_EQ(deltas, rig.rest);
}

}  // namespace
}  // namespace supple::testing
