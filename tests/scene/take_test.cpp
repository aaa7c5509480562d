#include "scene/take.h"

#include "scene/transform.h"
#include "support/points.h"

namespace supple {
namespace {

using testing::is_near;

Channel constant(Property property, const glm::vec3& value) {
    return {property, 0, {Keys{.values = {value.x}}, Keys{.values = {value.y}}, Keys{.values = {value.z}}}};
}

Placement play(Property property, const glm::vec3& below, Layer layer, const glm::vec3& above) {
    layer.channels = {constant(property, above)};
    const Take take{.layers = {Layer{.channels = {constant(property, below)}}, layer}};
    Placement placement;
    apply_take(take, 0, std::vector<Node>(1), {&placement, 1}, {});
    return placement;
}

Layer half(Layer::Blend blend) { return {blend, {.values = {0.5F}}}; }

TEST(Layers, AddMixOrReplaceTranslations) {
    EXPECT_EQ(play(Property::kTranslation, {2, 0, 0}, half(Layer::Blend::kAdd), {10, 0, 0}).translation.x, 7);
    EXPECT_EQ(play(Property::kTranslation, {2, 0, 0}, half(Layer::Blend::kMix), {10, 0, 0}).translation.x, 6);
    EXPECT_EQ(play(Property::kTranslation, {2, 0, 0}, half(Layer::Blend::kReplace), {10, 0, 0}).translation.x, 10);
}

TEST(Layers, ComposeRotationsOrAddTheirAngles) {
    Layer layer = half(Layer::Blend::kAdd);
    const glm::dmat3 composed =
        rotation_matrix(play(Property::kRotation, {90, 0, 0}, layer, {0, 0, 120}).rotation_degrees);
    EXPECT_TRUE(is_near(composed[0], {0.5, 0, std::sqrt(0.75)}));
    layer.composes_rotations = false;
    EXPECT_TRUE(is_near(play(Property::kRotation, {90, 0, 0}, layer, {0, 0, 120}).rotation_degrees, {90, 0, 60}));
}

TEST(Layers, MultiplyScales) {
    EXPECT_TRUE(is_near(play(Property::kScale, {3, -1, 1}, half(Layer::Blend::kAdd), {4, 1, 1}).scale, {6, -1, 1}));
    EXPECT_TRUE(is_near(play(Property::kScale, {9, 1, 1}, half(Layer::Blend::kMix), {4, 1, 1}).scale, {6, 1, 1}));
}

}  // namespace
}  // namespace supple
