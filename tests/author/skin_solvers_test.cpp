#include "author/solvers/flesh/flesh.h"
#include "author/solvers/smooth.h"
#include "scene/triangles.h"
#include "support/errors.h"
#include "support/points.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

constexpr uint32_t kRings = 37;
constexpr FleshSettings kCoarse = {.cell_size = 2.5};

// The tube's joints each bend by so much about z, and twist.
Pose bent(const Rig& rig, double bend_degrees, double twist_degrees = 0) {
    Pose pose = rest_pose(rig);
    Matrix matrix(1);
    for (size_t bone = 1; bone < 3; ++bone) {
        const Matrix turn = glm::rotate(glm::rotate(Matrix(1), glm::radians(bend_degrees), {0, 0, 1}),
                                        glm::radians(twist_degrees), {0, 1, 0});
        matrix *= glm::inverse(rig.bones[bone].inverse_bind) * turn * rig.bones[bone].inverse_bind;
        pose.skinning[bone] = SkinningMatrix(glm::mat4(matrix));
    }
    return pose;
}

// With its two open ends capped.
double volume_of(const Rig& rig, const std::vector<Point>& points) {
    std::vector<std::array<uint32_t, 3>> all = triangles(rig);
    const auto top = static_cast<uint32_t>(points.size()) - kTubeSides;
    for (uint32_t side = 2; side < kTubeSides; ++side)
        all.insert(all.end(), {{0, side, side - 1}, {top, top + side - 1, top + side}});
    double volume = 0;
    for (const auto& [a, b, c] : all) volume += glm::dot(points[a], glm::cross(points[b], points[c])) / 6;
    return volume;
}

std::vector<Point> settled(const Solver& solver, const Rig& rig, const Pose& pose) {
    SolverState state;
    std::vector<Point> points(rig.rest.size());
    solver.start(pose, state, points);
    return points;
}

TEST(SkinSolvers, LeaveTheRestPoseAndARigidMotionAlone) {
    const Rig rig = make_tube(kRings);
    Pose moved = rest_pose(rig);
    moved.skinning.assign(3, SkinningMatrix({0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {500, 600, 700}));
    for (const auto& solver : {smooth_solver(rig, 5), flesh_solver(rig, kCoarse, {})}) {
        EXPECT_LT(farthest_apart(settled(*solver, rig, rest_pose(rig)), rig.rest), 1e-4);
        EXPECT_LT(farthest_apart(settled(*solver, rig, moved), deformed(rig, moved)), 2e-3);
    }
}

TEST(Smooth, IsDualQuaternionsWithNoSmoothingAndEvensOutAHardJointWithIt) {
    Rig rig = make_tube(kRings), dual = rig;
    dual.skin.dual_quaternion_share.assign(rig.rest.size(), 1);
    EXPECT_LT(
        farthest_apart(settled(*smooth_solver(rig, 0), rig, bent(rig, 70, 40)), deformed(dual, bent(rig, 70, 40))),
        1e-3);

    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
        float& first = rig.skin.influences[2 * vertex].weight;
        first = first >= 0.5F ? 1 : 0;
        rig.skin.influences[2 * vertex + 1].weight = 1 - first;
    }
    const auto longest_edge = [&](double smoothing) {
        const std::vector<Point> points = settled(*smooth_solver(rig, smoothing), rig, bent(rig, 70));
        return farthest_apart(std::span(points).subspan(kTubeSides),
                              std::span(points).first(points.size() - kTubeSides));
    };
    EXPECT_LT(longest_edge(6), 0.6 * longest_edge(0));
}

TEST(Flesh, KeepsTheVolumeOfABentLimbThatSkinningLoses) {
    const Rig rig = make_tube(kRings);
    const std::unique_ptr<Solver> flesh = flesh_solver(rig, {}, {});
    for (const auto& [bend, twist] : {std::pair(90, 0), {110, 0}, {60, 60}, {0, 90}}) {
        const Pose pose = bent(rig, bend, twist);
        const double skinned = volume_of(rig, deformed(rig, pose)) / volume_of(rig, rig.rest);
        const double kept = volume_of(rig, settled(*flesh, rig, pose)) / volume_of(rig, rig.rest);
        EXPECT_LT(skinned, 0.9) << bend << ", " << twist;
        EXPECT_NEAR(kept, 1, 0.02) << bend << ", " << twist;
        RecordProperty(std::to_string(bend) + "_" + std::to_string(twist),
                       std::to_string(skinned) + " " + std::to_string(kept));
    }
}

TEST(Flesh, SwellsOnTheSideThatAJointBendsTowards) {
    const Rig rig = make_tube(kRings);
    const auto width = [&](double swelling, uint32_t side) {
        const Point point = settled(*flesh_solver(rig, {.cell_size = 2.5, .swelling = swelling}, {}), rig,
                                    bent(rig, 90))[6 * kTubeSides + side];
        return std::abs(point.x);
    };
    const double inner = width(0.6, kTubeSides / 2) - width(0, kTubeSides / 2);
    EXPECT_GT(inner, 0.5);
    EXPECT_LT(width(0.6, 0) - width(0, 0), inner / 2);
}

TEST(Flesh, TreatsAMeshInPartsAsOneAndKeepsItsSeamsShut) {
    const Rig whole = make_tube(kRings);
    Rig split = whole;
    split.rest.clear();
    split.skin = {{0}};
    for (uint32_t& corner : split.meshes[0].faces.corners) {
        split.rest.push_back(whole.rest[corner]);
        split.skin.influences.insert(split.skin.influences.end(), {whole.skin.influences[size_t{2} * corner],
                                                                   whole.skin.influences[size_t{2} * corner + 1]});
        split.skin.starts.push_back(static_cast<uint32_t>(split.skin.influences.size()));
        corner = split.meshes[0].vertex_count = static_cast<uint32_t>(split.rest.size()) - 1;
    }
    ++split.meshes[0].vertex_count;
    const std::vector<Point> of_whole = settled(*flesh_solver(whole, kCoarse, {}), whole, bent(whole, 80));
    std::vector<Point> expected;
    for (const uint32_t corner : whole.meshes[0].faces.corners) expected.push_back(of_whole[corner]);
    EXPECT_LT(farthest_apart(settled(*flesh_solver(split, kCoarse, {}), split, bent(whole, 80)), expected), 0.05);
}

TEST(Flesh, JigglesNearItsFrequencyAfterAJoltAndComesToRest) {
    const Rig rig = make_tube(kRings);
    constexpr double kRate = 60, kHertz = 4;
    const auto flesh = flesh_solver(rig, {.cell_size = 3, .is_dynamic = true, .frequency = kHertz}, {});
    Pose moved = rest_pose(rig);
    for (SkinningMatrix& matrix : moved.skinning) matrix[3].y = 1;
    SolverState state;
    std::vector<Point> points(rig.rest.size());
    flesh->start(rest_pose(rig), state, points);
    std::vector<double> lags;
    for (int frame = 0; frame < 2 * kRate; ++frame) {
        flesh->step(frame == 0 ? rest_pose(rig) : moved, moved, 1 / kRate, state, points);
        lags.push_back(points[size_t{18} * kTubeSides].y - 1);
    }
    std::vector<double> crossings;
    for (size_t frame = 1; frame < lags.size(); ++frame) {
        if (lags[frame - 1] * lags[frame] < 0) crossings.push_back(static_cast<double>(frame) / kRate);
    }
    ASSERT_GE(crossings.size(), 5);
    EXPECT_NEAR(2 / (crossings[4] - crossings[0]), kHertz, 0.3 * kHertz);
    EXPECT_GT(std::ranges::max(lags), 0.2);
    EXPECT_LT(farthest_apart(points, deformed(rig, moved)), 0.02);
}

TEST(SkinSolvers, RefuseBarePointsAndTooManyCells) {
    Rig rig = make_tube();
    EXPECT_THAT(error_of([&] { flesh_solver(rig, {.cell_size = 0.01}, {}); }), ::testing::StartsWith("too_many_cells"));
    rig.meshes[0].faces = {};
    EXPECT_THAT(error_of([&] { smooth_solver(rig, {}); }), ::testing::StartsWith("no_surface"));
}

}  // namespace
}  // namespace supple::testing
