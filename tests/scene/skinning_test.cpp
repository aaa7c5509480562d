#include "scene/skinning.h"

#include <glm/ext/matrix_transform.hpp>

#include "scene/triangles.h"
#include "support/points.h"

namespace supple {
namespace {

using testing::deformed;
using testing::is_near;

// One vertex, shared equally by two bones.
Rig joint(std::vector<float> dual_quaternion_share = {}) {
    return {.rest = {{5, 1, 0}},
            .bones = {{"a"}, {"b", 0}},
            .skin = {{0, 2}, {{0, 0.5F}, {1, 0.5F}}, std::move(dual_quaternion_share)}};
}

glm::mat4 twist(float degrees) { return glm::rotate(glm::mat4(1), glm::radians(degrees), {1, 0, 0}); }

Pose pose_of(const glm::mat4& first, const glm::mat4& second) {
    return {{SkinningMatrix(first), SkinningMatrix(second)}, {}};
}

TEST(Skinning, LinearCollapsesATwistAndDualQuaternionsDoNot) {
    const Pose pose = pose_of(twist(-60), twist(60));
    EXPECT_TRUE(is_near(deformed(joint(), pose)[0], {5, 0.5, 0}));
    EXPECT_TRUE(is_near(deformed(joint({1}), pose)[0], {5, 1, 0}));
    EXPECT_TRUE(is_near(deformed(joint({0.2F}), pose)[0], {5, 0.6, 0}));
}

TEST(Skinning, DualQuaternionsTakeTheShortWayRound) {
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const auto middle = static_cast<float>(degrees);
        EXPECT_TRUE(is_near(deformed(joint({1}), pose_of(twist(middle - 40), twist(middle + 40)))[0],
                            twist(middle) * glm::vec4(5, 1, 0, 1)))
            << degrees;
    }
}

TEST(Skinning, DualQuaternionsKeepScaleShearMirrorAndTranslation) {
    for (const Point& scale : {Point(2, 3, 0.5F), Point(-1, 1, 1), Point(0)}) {
        const glm::mat4 matrix =
            glm::translate(glm::mat4(1), {1, 2, 3}) * twist(30) * glm::scale(glm::mat4(1), scale) * twist(50);
        EXPECT_TRUE(is_near(deformed(joint({1}), pose_of(matrix, matrix))[0], matrix * glm::vec4(5, 1, 0, 1)));
    }
}

TEST(Skinning, AddsDeltasBeforeTheVertexMatrix) {
    const Pose pose = pose_of(twist(90), twist(90));
    std::vector<Point> points = {{0, 1, 0}};
    deform(joint(), pose, points, points);
    EXPECT_TRUE(is_near(points[0], {5, 0, 2}));
    SkinningMatrix matrix;
    vertex_matrices(joint(), pose, {&matrix, 1});
    EXPECT_TRUE(is_near(matrix * glm::vec4(5, 2, 0, 1), {5, 0, 2}));
}

TEST(BlendShapes, PassThroughTheirInBetweensAndExtrapolate) {
    Rig rig = joint();
    rig.curves = {{"smile"}};
    rig.blend_shapes = {{0, {{-1, {0}, {{0, 0, 7}}}, {0.5F, {0}, {{0, 0, 4}}}, {1, {0}, {{0, 0, 2}}}}}};
    Pose pose = rest_pose(rig);
    for (const auto& [value, z] :
         {std::pair(-2.0F, 14.0F), {-0.5F, 3.5F}, {0, 0}, {0.25F, 2}, {0.5F, 4}, {0.75F, 3}, {2, -2}}) {
        pose.curves = {value};
        EXPECT_FLOAT_EQ(deformed(rig, pose)[0].z, z) << value;
    }
}

TEST(Triangles, FanPolygonsAndCountFromEachMeshsFirstVertex) {
    const Rig rig{.meshes = {{"a", 0, 3, {{2, 3}, {0, 1, 0, 1, 2}}}, {"b", 3, 4, {{4}, {3, 2, 1, 0}}}}};
    EXPECT_EQ(triangles(rig), (std::vector<std::array<uint32_t, 3>>{{0, 1, 2}, {6, 5, 4}, {6, 4, 3}}));
}

}  // namespace
}  // namespace supple
