#include <gmock/gmock.h>

#include <glm/ext/matrix_transform.hpp>

#include "measure/player.h"
#include "runtime/kernels.h"
#include "runtime/pose.h"
#include "runtime/random_model.h"
#include "support/points.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using ::testing::Each;

// The pose's matrices in another layout, with `padding` floats after each.
std::vector<float> lay_out(const Pose& pose, supple_matrix_layout layout, size_t padding) {
    std::vector<float> floats;
    for (const SkinningMatrix& matrix : pose.skinning) {
        const glm::mat4 square =
            layout == SUPPLE_MATRIX_ROWS_3X4 ? glm::transpose(glm::mat4(matrix)) : glm::mat4(matrix);
        for (int outer = 0; outer < (layout == SUPPLE_MATRIX_ROWS_3X4 ? 3 : 4); ++outer) {
            for (int inner = 0; inner < (layout == SUPPLE_MATRIX_COLUMNS_3X4 ? 3 : 4); ++inner)
                floats.push_back(square[outer][inner]);
        }
        floats.insert(floats.end(), padding, NAN);
    }
    return floats;
}

supple_pose view_as(const Pose& pose, const std::vector<float>& floats, supple_matrix_layout layout) {
    supple_pose view = view_of(pose);
    view.matrices = floats.data();
    view.layout = layout;
    view.matrix_stride = floats.size() / pose.skinning.size() * sizeof(float);
    return view;
}

constexpr supple_matrix_layout kLayouts[] = {SUPPLE_MATRIX_ROWS_3X4, SUPPLE_MATRIX_COLUMNS_4X4,
                                             SUPPLE_MATRIX_COLUMNS_3X4};

TEST(Evaluate, EveryInstructionSetGivesThePlainResultAndTheSameBits) {
    int moved = 0;
    for (uint32_t seed = 0; seed < 40; ++seed) {
        const RandomModel source(seed);
        Loaded loaded(source.bytes());
        for (const Pose& pose : source.poses(4)) {
            const std::vector<Point> plain = source.plain_deltas(pose);
            moved += farthest_apart(plain, std::vector(plain.size(), Point(0))) > 0.1F ? 1 : 0;
            const std::vector<Point> first = loaded.deltas(pose);
            EXPECT_LT(farthest_apart(first, plain), 1e-3F) << "seed " << seed;
            for (const runtime::Kernels& kernels : runtime::supported_kernels()) {
                runtime::choose_kernels(*loaded.instance.get(), kernels);
                EXPECT_EQ(loaded.deltas(pose), first) << kernels.name << ", seed " << seed;
            }
        }
    }
    EXPECT_GT(moved, 140);
}

TEST(Evaluate, GivesZerosAtRestWhereverTheCharacterStands) {
    const RandomModel source(1);
    Loaded loaded(source.bytes());
    Pose pose = rest_pose(source.rig());
    EXPECT_THAT(loaded.deltas(pose), Each(Point(0)));
    const glm::mat4 placed = glm::rotate(glm::translate(glm::mat4(1), {300, -20, 50}), 2.0F, {1, 2, 3});
    pose.skinning.assign(3, SkinningMatrix(placed));
    EXPECT_THAT(loaded.deltas(pose), Each(Point(0)));
}

TEST(Evaluate, ScalesByTheWeight) {
    const RandomModel source(2);
    Loaded loaded(source.bytes());
    const Pose pose = source.poses(1)[0];
    std::vector<Point> expected = loaded.deltas(pose);
    for (Point& delta : expected) delta /= 4;
    ASSERT_EQ(supple_set_weight(loaded.instance.get(), 0.25F), SUPPLE_OK);
    for (const float bad : {-0.1F, 1.1F, NAN})
        EXPECT_EQ(supple_set_weight(loaded.instance.get(), bad), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(loaded.deltas(pose), expected);
    ASSERT_EQ(supple_set_weight(loaded.instance.get(), 0), SUPPLE_OK);
    EXPECT_THAT(loaded.deltas(pose), Each(Point(0)));
}

TEST(Evaluate, TakesEveryLayoutAndLeavesTheBytesBetweenVerticesAlone) {
    const RandomModel source(3);
    Loaded loaded(source.bytes());
    const Pose pose = source.poses(2)[1];
    const std::vector<Point> expected = loaded.deltas(pose);
    for (const supple_matrix_layout layout : kLayouts) {
        const std::vector<float> floats = lay_out(pose, layout, 3);
        const supple_pose view = view_as(pose, floats, layout);
        std::vector<glm::vec4> vertices(expected.size(), glm::vec4(7));
        ASSERT_EQ(supple_evaluate(loaded.instance.get(), &view, &vertices[0].x, sizeof vertices[0]), SUPPLE_OK);
        for (size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(vertices[i], glm::vec4(expected[i], 7));
    }
}

TEST(Evaluate, RefusesABadPoseAndWritesNothing) {
    const RandomModel source(4);
    Loaded loaded(source.bytes());
    std::vector<Point> deltas(source.rig().rest.size(), Point(7));
    const auto status_after = [&](auto spoil, size_t stride = 0) {
        Pose pose = source.poses(1)[0];
        supple_pose view = view_of(pose);
        spoil(pose, view);
        return supple_evaluate(loaded.instance.get(), &view, &deltas[0].x, stride);
    };
    for (int entry = 0; entry < 36; ++entry) {
        for (const float bad : {NAN, INFINITY}) {
            EXPECT_EQ(
                status_after([&](Pose& pose, auto&) { pose.skinning[entry / 12][entry % 12 / 3][entry % 3] = bad; }),
                SUPPLE_ERROR_POSE);
        }
    }
    EXPECT_EQ(status_after([](Pose& pose, auto&) { pose.curves[0] = NAN; }), SUPPLE_ERROR_POSE);
    EXPECT_EQ(status_after([](auto&, supple_pose& view) { view.bone_count = 2; }), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(status_after([](auto&, supple_pose& view) { view.curves = nullptr; }), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(status_after([](auto&, supple_pose& view) { view.matrix_stride = 44; }), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(status_after([](auto&, supple_pose& view) { view.size = 0; }), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(status_after([](auto&, auto&) {}, 8), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(status_after([](auto&, auto&) {}, 14), SUPPLE_ERROR_ARGUMENT);
    EXPECT_THAT(deltas, Each(Point(7)));
}

TEST(Evaluate, StaysFiniteForBonesScaledToNothingOrToExtremes) {
    const RandomModel source(5);
    Loaded loaded(source.bytes());
    for (const float scale : {0.0F, 1e-30F, -1.0F, 1e30F}) {
        for (size_t bone = 0; bone < 3; ++bone) {
            Pose pose = source.poses(1)[0];
            pose.skinning[bone] *= scale;
            for (const Point& delta : loaded.deltas(pose)) ASSERT_LT(glm::length(delta), 1e3F);
        }
    }
}

TEST(Source, ReadsAxisTimesAngleUpToHalfATurn) {
    const format::Source source = {format::SourceKind::kRotationVector, 1, 0};
    for (const glm::vec3 axis : {glm::vec3(1, 0, 0), {0, -1, 0}, {0, 0, 1}, glm::normalize(glm::vec3(1, -2, 3))}) {
        for (int degrees = -175; degrees <= 175; degrees += 5) {
            const float angle = glm::radians(static_cast<float>(degrees));
            const glm::mat4 parent = glm::scale(glm::rotate(glm::mat4(1), 1.0F, {3, 1, 2}), {1, 2, 3});
            const Pose pose = {
                {SkinningMatrix(parent), SkinningMatrix(glm::scale(glm::rotate(parent, angle, axis), {2, 1, 0.5}))}};
            const supple_pose given = view_of(pose);
            supple_pose view;
            std::array<float, 3> reading{};
            ASSERT_TRUE(runtime::read_pose(&given, view) &&
                        runtime::best_kernels().read_sources({&source, 1}, view, &reading));
            EXPECT_LT(glm::distance({reading[0], reading[1], reading[2]}, axis * angle),
                      0.05F * std::abs(angle) + 1e-5F)
                << degrees;
        }
    }
}

TEST(Source, ReadsTheQuaternionWhoseWIsNotNegative) {
    const format::Source sources[] = {{format::SourceKind::kQuaternion, 1, 0},
                                      {format::SourceKind::kQuaternionW, 1, 0}};
    const glm::vec3 axis = glm::normalize(glm::vec3(1, -2, 3));
    for (int degrees = -355; degrees <= 355; degrees += 10) {
        const float angle = glm::radians(static_cast<float>(degrees));
        const glm::mat4 parent = glm::rotate(glm::mat4(1), 1.0F, {3, 1, 2});
        const Pose pose = {
            {SkinningMatrix(parent), SkinningMatrix(glm::scale(glm::rotate(parent, angle, axis), {2, 1, 3}))}};
        const supple_pose given = view_of(pose);
        supple_pose view;
        runtime::Reading read[2] = {};
        ASSERT_TRUE(runtime::read_pose(&given, view) && runtime::best_kernels().read_sources({sources, 2}, view, read));
        const float w = std::cos(angle / 2);
        EXPECT_LT(
            glm::distance({read[0][0], read[0][1], read[0][2]}, axis * std::sin(angle / 2) * std::copysign(1.0F, w)),
            1e-5F)
            << degrees;
        EXPECT_LT(glm::distance(Point(read[1][0], read[1][1], read[1][2]), {std::abs(w) - 1, 0, 0}), 1e-5F) << degrees;
    }
}

TEST(Skin, EveryInstructionSetAndLayoutMatchesPlainSkinning) {
    const Rig rig = make_tube(3);
    const Pose pose = bend_tube(rig, 1, 1)[0];
    std::vector<Point> deltas, expected(rig.rest.size());
    for (const Point& rest : rig.rest) deltas.emplace_back(rest.z / 5, 1, rest.x / 3);
    deform(rig, pose, deltas, expected);
    for (const uint32_t influences : {2, 4, 7}) {
        std::vector<uint16_t> bones(rig.rest.size() * influences);
        std::vector<float> weights(bones.size());
        for (size_t i = 0; i < rig.skin.influences.size(); ++i) {
            const size_t slot = i / 2 * influences + i % 2 * (influences - 1);
            bones[slot] = static_cast<uint16_t>(rig.skin.influences[i].bone);
            weights[slot] = rig.skin.influences[i].weight;
        }
        for (const supple_matrix_layout layout : kLayouts) {
            const std::vector<float> floats = lay_out(pose, layout, 0);
            for (const runtime::Kernels& kernels : runtime::supported_kernels()) {
                std::vector<Point> points = deltas;
                const supple_skin_job job = {sizeof job,
                                             static_cast<uint32_t>(points.size()),
                                             influences,
                                             bones.data(),
                                             weights.data(),
                                             &rig.rest[0].x,
                                             12,
                                             &points[0].x,
                                             12,
                                             &points[0].x,
                                             12};
                kernels.skin(job, view_as(pose, floats, layout));
                EXPECT_LT(farthest_apart(points, expected), 1e-4F) << kernels.name << ", layout " << layout;
            }
        }
    }
}

TEST(Skin, RefusesABoneOutsideThePose) {
    const Pose pose = bend_tube(make_tube(), 1, 1)[0];
    const supple_pose view = view_of(pose);
    const std::vector<Point> rest(70, Point(1));
    const std::vector<float> weights(rest.size(), 1);
    for (size_t bad = 0; bad < rest.size(); ++bad) {
        std::vector<uint16_t> bones(rest.size(), 2);
        std::vector<Point> points(rest.size(), Point(7));
        const supple_skin_job job = {.size = sizeof job,
                                     .vertex_count = 70,
                                     .influences = 1,
                                     .bones = bones.data(),
                                     .weights = weights.data(),
                                     .rest = &rest[0].x,
                                     .positions = &points[0].x};
        bones[bad] = bad % 2 == 0 ? 3 : 65535;
        EXPECT_EQ(supple_skin(&job, &view), SUPPLE_ERROR_ARGUMENT);
        EXPECT_THAT(points, Each(Point(7)));
        bones[bad] = 0;
        EXPECT_EQ(supple_skin(&job, &view), SUPPLE_OK);
    }
}

}  // namespace
}  // namespace supple::testing
