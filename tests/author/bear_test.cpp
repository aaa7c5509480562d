#include "author/demo/bear.h"

#include <gtest/gtest.h>

#include <map>

#include "scene/triangles.h"

namespace supple {
namespace {

TEST(Bear, IsOneClosedSurfaceFacingOutwardsWithFourInfluences) {
    const Rig rig = make_bear(58).scene.rig;
    EXPECT_NEAR(static_cast<double>(rig.rest.size()), 5000, 1000);
    EXPECT_EQ(rig.bones.size(), 18);
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    double litres = 0;
    for (const auto& [a, b, c] : triangles(rig)) {
        for (const auto& edge : {std::pair(a, b), {b, c}, {c, a}}) ++edges[edge];
        litres += glm::dot(rig.rest[a], glm::cross(rig.rest[b], rig.rest[c])) / 6000;
    }
    EXPECT_GT(litres, 50);
    for (const auto& [edge, uses] : edges) ASSERT_TRUE(uses == 1 && edges.contains({edge.second, edge.first}));
    EXPECT_EQ(rig.rest.size() + edges.size() / 3 - edges.size() / 2, 2) << "Euler's formula for a sphere";
    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex)
        ASSERT_LE(rig.skin.starts[vertex + 1] - rig.skin.starts[vertex], 4);
}

}  // namespace
}  // namespace supple
