#include <gmock/gmock.h>

#include "learn/join_models.h"
#include "learn/model_writer.h"
#include "measure/player.h"
#include "runtime/kernels.h"
#include "runtime/random_model.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::Gt;
using ::testing::Le;

// Keys at 0, 0.5 and 1 of a curve. The delta of vertex 0 is their three weights.
std::string three_keys(const format::KeyBlending& blending) {
    Rig rig = make_tube(2);
    rig.curves = {{"flex"}};
    learn::ModelWriter writer(rig);
    const format::Source source = {format::SourceKind::kCurve, 0, 0, {}, 1};
    const format::Input input = {{100 * format::kValuesPerKeyLevel}, -32000, 32000};
    const format::Span pose = writer.add_inputs({&source, 1}, {&input, 1});
    const std::vector<float> constants = {0, 50 * 50, 100 * 100, blending.width, blending.seconds};
    const format::Span weights =
        writer.add_layer(format::LayerKind::kNearest, {pose}, std::vector<int8_t>{0, 50, 100}, constants);
    writer.add_patch(std::vector<uint32_t>{0}, 0, {weights}, std::vector<int8_t>{1, 0, 0, 0, 1, 0, 0, 0, 1},
                     1.0F / format::kConstantValue);
    return writer.finish();
}

supple_status play(Loaded& loaded, float curve, float elapsed_seconds, Point& weights) {
    const Pose pose = {std::vector(3, SkinningMatrix(1)), {curve}};
    supple_pose view = view_of(pose);
    view.elapsed_seconds = elapsed_seconds;
    std::vector<Point> deltas(loaded.model.vertex_count());
    const supple_status status = loaded.instance.evaluate(view, std::span(deltas));
    weights = deltas[0];
    return status;
}

Point weights_at(Loaded& loaded, float curve, float elapsed_seconds = 0) {
    Point weights;
    EXPECT_EQ(play(loaded, curve, elapsed_seconds, weights), SUPPLE_OK);
    return weights;
}

TEST(KeyWeights, AreWholeAtAKeyAndContinuousBetweenKeys) {
    Loaded loaded(three_keys({70, 0}));
    EXPECT_FALSE(loaded.model.has_state());
    const float halfway = 1 / (1 + 25.0F * 25 / (70 * 70));
    EXPECT_LT(glm::distance(weights_at(loaded, 0.5F), {0, 1, 0}), 1e-4F);
    EXPECT_LT(glm::distance(weights_at(loaded, 0.25F), Point(0.5F, 0.5F, 0) * halfway), 0.01F);
    EXPECT_NEAR(weights_at(loaded, 50).z, halfway, 0.02) << "the input stops at 1.25";
    Point last = weights_at(loaded, 0);
    for (int step = 1; step <= 1000; ++step) {
        const Point weights = weights_at(loaded, static_cast<float>(step) / 1000);
        ASSERT_LT(glm::distance(weights, last), 0.012F) << step;
        ASSERT_THAT(weights.x + weights.y + weights.z, AllOf(Gt(halfway - 1e-3F), Le(1)));
        last = weights;
    }
    for (const runtime::Kernels& kernels : runtime::supported_kernels()) {
        const Point expected = weights_at(loaded, 0.3F);
        runtime::choose_kernels(*loaded.instance.get(), kernels);
        EXPECT_EQ(weights_at(loaded, 0.3F), expected) << kernels.name;
    }
}

TEST(KeyWeights, FadeAlikeAtAnyFrameRateUnlessCut) {
    Loaded loaded(three_keys({20, 0.4F}));
    EXPECT_TRUE(loaded.model.has_state());
    EXPECT_EQ(loaded.model.description().blend_seconds, 0.4F);
    EXPECT_EQ(weights_at(loaded, 1, 0.01F), Point(0, 0, 1)) << "the first pose is a cut";
    for (const int steps : {1, 12, 96}) {
        EXPECT_EQ(weights_at(loaded, 0), Point(1, 0, 0));
        Point weights;
        for (int step = 0; step < steps; ++step) weights = weights_at(loaded, 1, 0.4F / static_cast<float>(steps));
        EXPECT_LT(glm::distance(weights, {0.05F, 0, 0.95F}), 0.003F) << steps;
    }
    Point unused;
    for (const float bad : {-1.0F, NAN}) EXPECT_EQ(play(loaded, 0, bad, unused), SUPPLE_ERROR_ARGUMENT);
    EXPECT_LT(glm::distance(weights_at(loaded, 0, INFINITY), {1, 0, 0}), 1e-4F);
}

TEST(KeyWeights, EachPartFadesByItsOwnClockAtAnyWeight) {
    const std::vector<std::string> parts = {three_keys({20, 0.1F}), three_keys({20, 0}), three_keys({20, 1})};
    const auto after_a_jump = [](const std::string& bytes, float weight_before) {
        Loaded loaded(bytes);
        EXPECT_EQ(loaded.instance.set_weight(weight_before), SUPPLE_OK);
        weights_at(loaded, 0);
        weights_at(loaded, 0.5F, 0.05F);
        EXPECT_EQ(loaded.instance.set_weight(1), SUPPLE_OK);
        return weights_at(loaded, 1, 0.05F);
    };
    EXPECT_EQ(after_a_jump(learn::join_models(parts), 0),
              after_a_jump(parts[0], 1) + after_a_jump(parts[1], 1) + after_a_jump(parts[2], 1));
}

TEST(KeyWeights, AFileWithSenselessBlendingIsRefused) {
    for (const format::KeyBlending blending : {format::KeyBlending{0, 0}, {NAN, 0}, {20, -1}, {20, 100}}) {
        EXPECT_EQ(runtime::Model().load(bytes_of(three_keys(blending))), SUPPLE_ERROR_DAMAGED);
    }
}

}  // namespace
}  // namespace supple::testing
