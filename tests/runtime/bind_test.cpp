#include <gmock/gmock.h>

#include "base/file.h"
#include "dataset/alignment.h"
#include "learn/join_models.h"
#include "measure/player.h"
#include "runtime/random_model.h"
#include "support/points.h"
#include "support/source.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

// Split and shuffled vertices, the bones backwards after one more, a curve more, and other units and axes.
struct Engine {
    Engine(const Rig& rig, const Space& space) : alignment(alignment_between(rig.space, space)) {
        const auto count = static_cast<uint32_t>(rig.rest.size());
        for (uint32_t i = 0; i < count + 30; ++i) rest.push_back(rig.rest[sources.emplace_back(i * 37 % count)]);
        align(alignment, rest);
        for (auto bone = rig.bones.rbegin(); bone != rig.bones.rend(); ++bone) bones.push_back(bone->name.c_str());
        for (const Curve& curve : rig.curves) curves.push_back(curve.name.c_str());
        binding = {sizeof binding,
                   count + 30,
                   &rest[0].x,
                   0,
                   sources.data(),
                   nullptr,
                   bones.data(),
                   static_cast<uint32_t>(bones.size()),
                   nullptr,
                   curves.data(),
                   static_cast<uint32_t>(curves.size()),
                   space.metres_per_unit,
                   static_cast<supple_axis>(space.right),
                   static_cast<supple_axis>(space.up),
                   static_cast<supple_axis>(space.front)};
    }

    Pose pose(Pose given) const {
        given.skinning.emplace_back(1);
        std::ranges::reverse(given.skinning);
        align(alignment, given.skinning);
        given.curves.insert(given.curves.begin(), 9);
        return given;
    }

    // In the model's units.
    float gap(std::vector<Point> ours, const std::vector<Point>& theirs) const {
        align(inverse(alignment), ours);
        std::vector<Point> expected;
        for (const uint32_t source : sources) expected.push_back(theirs[source]);
        return farthest_apart(ours, expected);
    }

    Alignment alignment;
    std::vector<uint32_t> sources;
    std::vector<Point> rest;
    std::vector<const char*> bones = {"weapon"}, curves = {"blink"};
    supple_binding binding{};
};

constexpr Space kSpaces[] = {{},
                             {1, Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY},
                             {0.0254, Axis::kMinusY, Axis::kPlusZ, Axis::kPlusX},
                             {1, Axis::kMinusX, Axis::kPlusY, Axis::kPlusZ}};

std::string bound(const runtime::Model& model, const supple_binding& binding) {
    runtime::Model result;
    EXPECT_EQ(result.bind(model, binding), SUPPLE_OK);
    return {reinterpret_cast<const char*>(result.bytes().data()), result.bytes().size()};
}

TEST(Bind, GivesTheSameDeltasInTheEnginesOrderUnitsAndAxes) {
    for (uint32_t seed = 0; seed < 8; ++seed) {
        const DeltaSpace space = {seed % 3 == 0 ? SUPPLE_STAGE_AFTER_SKINNING : SUPPLE_STAGE_BEFORE_SKINNING};
        const RandomModel source(seed, space);
        Loaded original(learn::join_models(std::vector{source.bytes(), RandomModel(seed + 20, space).bytes()}));
        for (const Space& theirs : kSpaces) {
            const Engine engine(source.rig(), theirs);
            Loaded loaded(bound(original.model, engine.binding));
            for (const Pose& pose : source.poses(4)) {
                const float gap = engine.gap(loaded.deltas(engine.pose(pose)), original.deltas(pose));
                // Other units round an input the other way now and then.
                EXPECT_LE(gap, theirs.metres_per_unit == 0.01 ? 0 : 5e-3F) << seed;
            }
        }
    }
}

TEST(Bind, KeepsPhysicsAndItsSavedStates) {
    Loaded original(read_file(source_folder() / "tests/runtime/stored/version1-physics.supple"));
    Rig rig = {.rest = std::vector(original.model.vertex_count(), Point(0)), .bones = {{original.model.bone_name(0)}}};
    for (uint32_t curve = 0; curve < original.model.curve_count(); ++curve)
        rig.curves.push_back({original.model.curve_name(curve)});
    const Engine engine(rig, kSpaces[2]);
    Loaded loaded(bound(original.model, engine.binding));
    std::vector<Point> ours(engine.rest.size()), theirs(rig.rest.size());
    std::vector<std::byte> state(original.model.state_bytes());
    for (int frame = 0; frame < 30; ++frame) {
        const float time = static_cast<float>(frame) / 30;
        const Pose pose = {
            {glm::rotate(glm::translate(glm::mat4(1), {20 * time, 0, 9 * time * time}), time, {0, 1, 0})},
            std::vector(rig.curves.size(), 3.0F)};
        ASSERT_EQ(original.instance.save_state(state), SUPPLE_OK);
        ASSERT_EQ(loaded.instance.restore_state(state), SUPPLE_OK);
        ASSERT_EQ(original.instance.evaluate<Point>(view_of(pose, 1.0F / 30), theirs), SUPPLE_OK);
        ASSERT_EQ(loaded.instance.evaluate<Point>(view_of(engine.pose(pose), 1.0F / 30), ours), SUPPLE_OK);
        EXPECT_LT(engine.gap(ours, theirs), frame == 0 ? 0.5F : 0.05F) << frame;
    }
    EXPECT_GT(glm::length(theirs.back()), 10);
}

TEST(Bind, MixesTheSourcesOfAnotherTopology) {
    const RandomModel source(3);
    Loaded original(source.bytes());
    const Pose pose = source.poses(2)[1];
    const std::vector<Point> deltas = original.deltas(pose);
    // Vertices 7, 47 and 87 are of one patch.
    const std::vector<uint32_t> sources = {7, 47, 87, 7, 47, 0, SUPPLE_NO_VERTEX, SUPPLE_NO_VERTEX, SUPPLE_NO_VERTEX,
                                           7, 47, 87};
    const std::vector<float> shares = {0.5F, 0.3F, 0.2F, 0.3F, 0.3F, 0.4F, 0, 0, 0, 0.5F, 0.3F, 0.2F};
    const std::vector<Point> rest = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {1, 0, 0}};
    const std::vector<Point> mixed =
        Loaded(bound(original.model, {sizeof(supple_binding), 4, &rest[0].x, 0, sources.data(), shares.data()}))
            .deltas(pose);
    const float rounding = 0.03F * glm::length(deltas[7]);
    EXPECT_LT(glm::distance(mixed[0], 0.5F * deltas[7] + 0.3F * deltas[47] + 0.2F * deltas[87]), rounding);
    EXPECT_LT(glm::distance(mixed[1], 0.5F * (deltas[7] + deltas[47])), rounding);
    EXPECT_EQ(mixed[2], Point(0));
    EXPECT_EQ(mixed[3], mixed[0]);
}

TEST(Bind, RefusesAWrongMeshOrSkeletonAndSaysWhy) {
    const RandomModel source(1);
    const Loaded original(source.bytes());
    supple_mismatch why = {sizeof why};
    const auto status = [&](auto change) {
        Engine engine(source.rig(), kSpaces[1]);
        change(engine);
        return runtime::Model().bind(original.model, engine.binding, &why);
    };
    EXPECT_EQ(status([](Engine& engine) { engine.bones[1] = "tail"; }), SUPPLE_ERROR_MISMATCH);
    EXPECT_STREQ(why.missing_name, "bone2");
    EXPECT_EQ(status([](Engine& engine) { engine.binding.curve_count = 1; }), SUPPLE_ERROR_MISMATCH);
    EXPECT_STREQ(why.missing_name, "flex");
    EXPECT_EQ(status([](Engine& engine) { engine.sources[5] = 96; }), SUPPLE_ERROR_MISMATCH);
    EXPECT_EQ(why.vertex, 5U);
    EXPECT_EQ(status([](Engine& engine) { engine.rest[100].z += 0.01F; }), SUPPLE_ERROR_MISMATCH);
    EXPECT_EQ(why.vertex, 100U);
    EXPECT_EQ(status([](Engine& engine) { std::ranges::reverse(engine.sources); }), SUPPLE_ERROR_MISMATCH);
    EXPECT_EQ(status([](Engine& engine) { engine.binding.metres_per_unit = 0.01; }), SUPPLE_ERROR_MISMATCH);
    EXPECT_EQ(status([](Engine& engine) { engine.binding.up = SUPPLE_AXIS_PLUS_X; }), SUPPLE_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace supple::testing
