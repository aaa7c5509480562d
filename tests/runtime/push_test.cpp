#include <gmock/gmock.h>

#include <algorithm>

#include "learn/numeric/random.h"
#include "runtime/kernels.h"
#include "runtime/random_model.h"

namespace supple::testing {
namespace {

constexpr supple_capsule kUpright = {{0, -1, 0}, {0, 1, 0}, 1};

Point from_axis(const Point& point) { return point - Point(0, std::clamp(point.y, -1.0F, 1.0F), 0); }

TEST(PushOut, MovesFreeVerticesInsideToTheNearestPointOfTheSurface) {
    learn::Random random(1, 0);
    std::vector<glm::vec4> given(203);
    std::vector<uint8_t> pinned(given.size());
    for (glm::vec4& point : given) point = {random.centred() / 2, 2 * random.centred(), random.centred() / 2, 7};
    for (uint8_t& pin : pinned) pin = random.below(4) == 0 ? 1 : 0;
    for (const runtime::Kernels& kernels : runtime::supported_kernels()) {
        std::vector<glm::vec4> points = given;
        kernels.push_out({sizeof(supple_push_job), 203, &points[0].x, sizeof(glm::vec4), pinned.data(), &kUpright, 1});
        for (size_t vertex = 0; vertex < given.size(); ++vertex) {
            const Point away = from_axis(given[vertex]);
            if (pinned[vertex] != 0 || glm::length(away) >= 1) {
                ASSERT_EQ(points[vertex], given[vertex]) << kernels.name;
            } else {
                const glm::vec4 expected = given[vertex] + glm::vec4(glm::normalize(away) - away, 0);
                ASSERT_LT(glm::distance(points[vertex], expected), 1e-5F) << kernels.name;
            }
        }
    }
}

TEST(PushOut, TakesASphereAndItsVeryCentreAndRefusesWhatIsNotFinite) {
    std::array points = {Point(0, 0.5F, 0), Point(0)};
    supple_capsule sphere = {{}, {}, 2};
    ASSERT_EQ(runtime::push_out<Point>({&sphere, 1}, {}, points), SUPPLE_OK);
    EXPECT_EQ(points[0], Point(0, 2, 0));
    EXPECT_LE(glm::length(points[1]), 2.001F);
    sphere.to[1] = NAN;
    EXPECT_EQ(runtime::push_out<Point>({&sphere, 1}, {}, points), SUPPLE_ERROR_POSE);
    EXPECT_EQ(supple_push_out(nullptr), SUPPLE_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace supple::testing
