#include <gmock/gmock.h>

#include "base/error.h"
#include "learn/join_models.h"
#include "learn/model_writer.h"
#include "measure/player.h"
#include "runtime/kernels.h"
#include "runtime/random_model.h"
#include "support/points.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<Point> plus(std::vector<Point> sum, const std::vector<Point>& more, float weight = 1) {
    for (size_t vertex = 0; vertex < sum.size(); ++vertex) sum[vertex] += more[vertex] * weight;
    return sum;
}

std::string join(const std::vector<std::string>& models) { return learn::join_models(models); }

TEST(EvaluateAdd, AddsTheWeightedDeltasToWhateverEachVertexHolds) {
    for (uint32_t seed = 0; seed < 10; ++seed) {
        const RandomModel source(seed);
        Loaded loaded(source.bytes());
        const Pose pose = source.poses(1)[0];
        for (const float weight : {1.0F, 0.5F, 0.0F}) {
            ASSERT_EQ(loaded.instance.set_weight(weight), SUPPLE_OK);
            const std::vector<Point> expected = plus(source.rig().rest, loaded.deltas(pose));
            for (const runtime::Kernels& kernels : runtime::supported_kernels()) {
                runtime::choose_kernels(*loaded.instance.get(), kernels);
                std::vector<glm::vec4> vertices;
                for (const Point& rest : source.rig().rest) vertices.emplace_back(rest, 7);
                ASSERT_EQ(loaded.instance.evaluate_add(view_of(pose), std::span(vertices)), SUPPLE_OK);
                for (size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(vertices[i], glm::vec4(expected[i], 7));
            }
        }
    }
}

TEST(JoinModels, PlaysTheSumAndFlattensJoinedFiles) {
    const RandomModel a(1), b(2), c(3);
    const std::string joined = join({a.bytes(), b.bytes(), c.bytes()});
    EXPECT_EQ(join({a.bytes()}), a.bytes());
    EXPECT_EQ(join({join({a.bytes(), b.bytes()}), c.bytes()}), joined);
    EXPECT_EQ(join({a.bytes(), join({b.bytes(), c.bytes()})}), joined);
    EXPECT_LT(joined.size(), a.bytes().size() + b.bytes().size() + c.bytes().size());
    for (const Pose& pose : a.poses(3)) {
        EXPECT_EQ(
            Loaded(joined).deltas(pose),
            plus(plus(Loaded(a.bytes()).deltas(pose), Loaded(b.bytes()).deltas(pose)), Loaded(c.bytes()).deltas(pose)));
    }
}

TEST(JoinModels, WeighsEveryPartOfEachModel) {
    const RandomModel a(4), b(5), c(6);
    const std::vector<learn::WeightedModel> models = {{"ab", join({a.bytes(), b.bytes()}), 0.25F},
                                                      {"c", c.bytes(), 0.5F}};
    const Pose pose = a.poses(1)[0];
    const std::vector<Point> none(a.rig().rest.size(), Point(0));
    const std::vector<Point> expected =
        plus(plus(none, Loaded(models[0].bytes).deltas(pose), 0.25F), Loaded(c.bytes()).deltas(pose), 0.5F);
    EXPECT_EQ(Loaded(learn::blend_models(models)).deltas(pose), expected);
    EXPECT_NE(expected, none);
}

TEST(JoinModels, RefusesAnotherRig) {
    const RandomModel source(1);
    const auto join_with = [&](const Rig& rig) {
        return [&] { join({source.bytes(), learn::ModelWriter(rig).finish()}); };
    };
    Rig renamed = source.rig(), reskinned = source.rig(), scaled = source.rig();
    renamed.bones[1].name = "elbow";
    reskinned.skin.influences[0].bone = 2;
    scaled.space.metres_per_unit = 1;
    EXPECT_THAT(join_with(make_tube(7)), ThrowsMessage<Error>(HasSubstr("96 and 112 vertices")));
    EXPECT_THAT(join_with(renamed), ThrowsMessage<Error>(HasSubstr("bones")));
    EXPECT_THAT(join_with(reskinned), ThrowsMessage<Error>(HasSubstr("skin weights")));
    EXPECT_THAT(join_with(scaled), ThrowsMessage<Error>(HasSubstr("units")));
}

TEST(JoinModels, WritesNothingIfOnlyALaterPartReadsTheBadValue) {
    const RandomModel source(1);
    Loaded loaded(join({learn::ModelWriter(source.rig()).finish(), source.bytes()}));
    Pose pose = source.poses(1)[0];
    pose.curves[0] = NAN;
    std::vector<Point> deltas(source.rig().rest.size(), Point(7));
    EXPECT_EQ(loaded.instance.evaluate(view_of(pose), std::span(deltas)), SUPPLE_ERROR_POSE);
    EXPECT_THAT(deltas, Each(Point(7)));
}

TEST(ModelWriter, SpendsNothingOnVerticesInNoPatch) {
    const Rig rig = make_tube(2000);
    learn::ModelWriter writer(rig);
    const std::vector<uint32_t> vertices = {5, 9};
    const std::vector<int8_t> weights = {1, 2, 3, 4, 5, 6};
    writer.add_patch(vertices, 0, {learn::ModelWriter::kConstant}, weights, 1.0F / format::kConstantValue);
    writer.add_copied_vertex(20, 9);
    writer.add_copied_vertex(21, 0);
    const std::string bytes = writer.finish();
    EXPECT_LT(bytes.size(), 1200 + format::kLandmarks * sizeof(format::Landmark));
    std::vector<Point> expected(rig.rest.size(), Point(0));
    expected[5] = {1, 2, 3};
    expected[9] = expected[20] = {4, 5, 6};
    EXPECT_EQ(Loaded(bytes).deltas(rest_pose(rig)), expected);
    EXPECT_EQ(Loaded(join({bytes, bytes})).deltas(rest_pose(rig)), plus(expected, expected));
}

}  // namespace
}  // namespace supple::testing
