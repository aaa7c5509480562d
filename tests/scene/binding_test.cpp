#include "scene/binding.h"

#include <glm/ext/matrix_transform.hpp>

#include "scene/animation.h"
#include "support/points.h"

namespace supple {
namespace {

using testing::deformed;
using ::testing::ElementsAre;
using ::testing::Field;
using testing::is_near;

enum : uint32_t { kHip, kKnee, kToe, kBody, kBoot };

Matrix at(double x) { return glm::translate(Matrix(1), {x, 0, 0}); }

// Stored with the hip at 10, the knee at 12 and the toe at 15.
Scene leg() {
    return {.nodes = {{"hip", -1, true, {{10, 0, 0}}},
                      {"knee", kHip, true, {{2, 0, 0}}},
                      {"toe", kKnee, true, {{3, 0, 0}}},
                      {"body", -1, false, {{0, 7, 0}}},
                      {"boot", kKnee}}};
}

Cluster cluster(uint32_t node, double bound_at, uint32_t vertex, float weight = 1) {
    return {node, at(-bound_at), at(bound_at), {vertex}, {weight}};
}

UnboundMesh mesh(uint32_t node, std::vector<Cluster> clusters) {
    return {node, {{0, 0, 1}, {0, 0, 2}}, {}, std::move(clusters)};
}

TEST(Binding, GivesAJointThatTwoMeshesBindDifferentlyASecondBone) {
    Scene scene = leg();
    bind_meshes(scene, {mesh(kBody, {cluster(kHip, 0, 0), cluster(kKnee, 2, 1)}),
                        mesh(kBoot, {cluster(kHip, 0, 0), cluster(kKnee, 5, 1)})});
    EXPECT_THAT(scene.rig.bones, ElementsAre(Field(&Bone::name, "hip"), Field(&Bone::name, "knee"),
                                             Field(&Bone::name, "knee#2"), Field(&Bone::name, "toe")));
    const auto points = deformed(scene.rig, stored_pose(scene));
    EXPECT_TRUE(is_near(points[1], {10, 0, 2}));
    EXPECT_TRUE(is_near(points[3], {7, 0, 2}));
}

TEST(Binding, NeedsNoSecondBoneWhereTheWholeCharacterMovedBetweenBinds) {
    Scene scene = leg();
    bind_meshes(scene, {mesh(kBody, {cluster(kHip, 0, 0), cluster(kKnee, 2, 1)}),
                        mesh(kBoot, {cluster(kHip, 50, 0), cluster(kKnee, 52, 1)})});
    EXPECT_EQ(scene.rig.bones.size(), 3);
    EXPECT_TRUE(is_near(scene.rig.rest[2], {-50, 0, 1}));
    EXPECT_TRUE(is_near(deformed(scene.rig, stored_pose(scene))[2], {-40, 0, 1}));
}

TEST(Binding, RestsARigidMeshOnItsJointAtTheBindPose) {
    Scene scene = leg();
    bind_meshes(scene, {mesh(kBody, {cluster(kHip, 0, 0), cluster(kKnee, 2, 1)}), mesh(kBoot, {})});
    EXPECT_EQ(scene.rig.bones.back().name, "boot");
    EXPECT_EQ(scene.rig.bones.back().parent, kKnee);
    EXPECT_TRUE(is_near(scene.rig.rest[2], {2, 0, 1}));
    EXPECT_TRUE(is_near(deformed(scene.rig, stored_pose(scene))[2], {12, 0, 1}));
}

TEST(Binding, NormalisesWeightsAndLeavesUnweightedVerticesToTheMeshsNode) {
    Scene scene = leg();
    bind_meshes(scene,
                {mesh(kBody, {cluster(kHip, 0, 0, 0.1F), cluster(kKnee, 0, 0, 0.2F), cluster(kHip, 0, 0, 0.1F)})});
    EXPECT_THAT(scene.rig.skin.starts, ElementsAre(0, 2, 3));
    const auto points = deformed(scene.rig, stored_pose(scene));
    EXPECT_TRUE(is_near(points[0], {11, 0, 1}));
    EXPECT_TRUE(is_near(points[1], {0, 7, 2}));
    EXPECT_THAT(scene.warnings,
                ElementsAre(Field(&Warning::code, "unweighted_vertices"), Field(&Warning::code, "weights_normalised")));
}

TEST(Binding, TrustsABindPoseRecordOnlyIfItAgreesWithTheClusters) {
    for (const auto& [recorded_knee, toe] : {std::pair(2.0, 9.0), {4, 5}}) {
        Scene scene = leg();
        bind_meshes(scene, {mesh(kBody, {cluster(kHip, 0, 0), cluster(kKnee, 2, 1)})},
                    {{kKnee, at(recorded_knee)}, {kToe, at(9)}});
        EXPECT_DOUBLE_EQ(scene.rig.bones[kToe].inverse_bind[3].x, -toe);
    }
}

}  // namespace
}  // namespace supple
