#include "scene/transform.h"

#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "scene/space.h"
#include "support/points.h"

namespace supple {
namespace {

using testing::is_near;

constexpr std::array<std::string_view, 6> kOrders = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};

Matrix turn(const glm::dvec3& degrees, std::string_view order = "xyz") {
    Matrix matrix(1);
    for (const char letter : order)
        matrix = glm::rotate(Matrix(1), glm::radians(degrees[letter - 'x']), glm::dmat3(1)[letter - 'x']) * matrix;
    return matrix;
}

Matrix move(const glm::dvec3& by) { return glm::translate(Matrix(1), by); }

TEST(Transform, IsTheDocumentedProductOfElevenMatrices) {
    std::mt19937 engine(1);
    std::uniform_real_distribution<double> number(-90, 90);
    const auto random = [&] { return glm::dvec3{number(engine), number(engine), number(engine)}; };
    for (size_t order = 0; order < kOrders.size(); ++order) {
        const Placement placement{random(), random(), random() / 45.0};
        const Node node{"",       -1,       false,    placement, static_cast<RotationOrder>(order),
                        {},       random(), random(), random(),  random(),
                        random(), random()};
        const Matrix expected = move(placement.translation) * move(node.rotation_offset) * move(node.rotation_pivot) *
                                turn(node.pre_rotation_degrees) * turn(placement.rotation_degrees, kOrders[order]) *
                                glm::inverse(turn(node.post_rotation_degrees)) * move(-node.rotation_pivot) *
                                move(node.scale_offset) * move(node.scale_pivot) *
                                glm::scale(Matrix(1), placement.scale) * move(-node.scale_pivot);
        const Matrix found = place(node, placement, {}).matrix;
        for (int column = 0; column < 4; ++column)
            EXPECT_TRUE(is_near(found[column], expected[column])) << kOrders[order];
    }
}

TEST(Transform, FindsAnglesInEveryOrderAndInGimbalLock) {
    for (size_t index = 0; index < kOrders.size(); ++index) {
        const auto order = static_cast<RotationOrder>(index);
        EXPECT_TRUE(is_near(rotation_degrees(rotation_matrix({20, -50, 70}, order), order), {20, -50, 70}));
        const glm::dmat3 locked = rotation_matrix({90, 90, -90}, order);
        const glm::dmat3 again = rotation_matrix(rotation_degrees(locked, order), order);
        for (int column = 0; column < 3; ++column)
            EXPECT_TRUE(is_near(again[column], locked[column])) << kOrders[index];
    }
}

TEST(Transform, InheritsScaleInThreeWays) {
    const auto tip = [](ScaleInheritance inheritance) {
        const std::vector<Node> nodes = {{"parent", -1, true, {.scale = {2, 3, 1}}},
                                         {"child", 0, true, {{1, 0, 0}, {0, 0, 90}}, {}, inheritance}};
        return stored_world_matrices(nodes)[1] * glm::dvec4(1, 0, 0, 1);
    };
    EXPECT_TRUE(is_near(tip(ScaleInheritance::kAlongParentAxes), {2, 3, 0}));
    EXPECT_TRUE(is_near(tip(ScaleInheritance::kAlongOwnAxes), {2, 2, 0}));
    EXPECT_TRUE(is_near(tip(ScaleInheritance::kCompensated), {2, 1, 0}));
}

TEST(Space, ChangesMetresWithZUpToCentimetresWithYUp) {
    EXPECT_TRUE(is_near(change_of_space({1, Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY}, {}) * glm::dvec4(1, 2, 3, 1),
                        {100, 300, -200}));
}

}  // namespace
}  // namespace supple
