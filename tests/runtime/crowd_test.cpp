// Batches, levels, changes alone and the halves of evaluation, each against plain supple_evaluate.
#include <gmock/gmock.h>

#include "learn/join_models.h"
#include "runtime/counting_allocator.h"
#include "runtime/kernels.h"
#include "runtime/random_model.h"
#include "supple/supple_gpu.h"
#include "support/points.h"
#include "support/rigged.h"

namespace supple::testing {
namespace {

using ::testing::Each;

// Some of two parts, and some with turned deltas.
std::string varied_model(uint32_t seed) {
    const DeltaSpace space = {seed % 3 == 2 ? SUPPLE_STAGE_AFTER_SKINNING : SUPPLE_STAGE_BEFORE_SKINNING};
    std::vector<std::string> parts = {RandomModel(seed, space).bytes()};
    if (seed % 2 == 1) parts.push_back(RandomModel(seed + 50, space).bytes());
    return learn::join_models(parts);
}

struct Batch {
    Batch(const runtime::Model& model, const std::vector<Pose>& poses)
        : instances(poses.size()), deltas(poses.size(), std::vector(model.vertex_count(), Point(NAN))) {
        for (size_t i = 0; i < poses.size(); ++i) {
            EXPECT_EQ(instances[i].create(model), SUPPLE_OK);
            handles.push_back(instances[i].get());
            views.push_back(view_of(poses[i]));
            outputs.push_back(&deltas[i][0].x);
        }
        job = {sizeof job, static_cast<uint32_t>(poses.size()), handles.data(), views.data(), outputs.data()};
    }

    std::vector<runtime::Instance> instances;
    std::vector<std::vector<Point>> deltas;
    std::vector<supple_instance*> handles;
    std::vector<supple_pose> views;
    std::vector<float*> outputs;
    supple_batch job{};
};

TEST(Batch, GivesEachInstanceItsOwnDeltasAtItsOwnWeightAndLevel) {
    const std::vector<Pose> poses = RandomModel(0).poses(15);
    for (uint32_t seed = 0; seed < 6; ++seed) {
        Loaded alone(varied_model(seed));
        for (const runtime::Kernels& kernels : runtime::supported_kernels()) {
            Batch batch(alone.model, poses);
            const auto set_up = [](size_t i, runtime::Instance& instance) {
                EXPECT_EQ(instance.set_weight(i == 9 ? 0 : 1 / static_cast<float>(1 + i % 2)), SUPPLE_OK);
                EXPECT_EQ(instance.set_level(i < 4 ? 0 : static_cast<float>(i % 5 + 2) / 2), SUPPLE_OK);
            };
            for (size_t i = 0; i < poses.size(); ++i) {
                set_up(i, batch.instances[i]);
                runtime::choose_kernels(*batch.handles[i], kernels);
            }
            for (uint32_t range = 0; range < 3; ++range) {
                const uint32_t first = supple_batch_split(15, 3, range);
                ASSERT_EQ(supple_evaluate_batch(&batch.job, first, supple_batch_split(15, 3, range + 1) - first),
                          SUPPLE_OK);
            }
            for (size_t i = 0; i < poses.size(); ++i) {
                set_up(i, alone.instance);
                ASSERT_EQ(batch.deltas[i], alone.deltas(poses[i])) << kernels.name << ", seed " << seed << ", " << i;
            }
        }
    }
}

TEST(Batch, HandsOverEachResultBeforeItsBufferServesAgainAndGoesOnPastFailures) {
    const RandomModel source(1);
    Loaded alone(source.bytes()), stranger(source.bytes());
    std::vector<Pose> poses = source.poses(14);
    poses[5].curves[0] = NAN;
    Batch batch(alone.model, poses);
    batch.handles[9] = stranger.instance.get();
    batch.handles[13] = batch.handles[12];
    for (size_t i = 0; i < poses.size(); ++i) batch.outputs[i] = batch.outputs[i % SUPPLE_BATCH_GROUP];
    std::vector<supple_status> statuses;
    std::function finished = [&](uint32_t index, supple_status status) {
        statuses.push_back(status);
        EXPECT_TRUE(status != SUPPLE_OK || batch.deltas[index % SUPPLE_BATCH_GROUP] == alone.deltas(poses[index]))
            << index;
    };
    batch.job.user = &finished;
    batch.job.finished = [](void* user, uint32_t index, supple_status status) {
        (*static_cast<decltype(finished)*>(user))(index, status);
    };
    EXPECT_EQ(supple_evaluate_batch(&batch.job, 0, 14), SUPPLE_ERROR_POSE);
    std::vector expected(14, SUPPLE_OK);
    expected[5] = SUPPLE_ERROR_POSE;
    expected[9] = expected[13] = SUPPLE_ERROR_ARGUMENT;
    EXPECT_EQ(statuses, expected);
    EXPECT_EQ(supple_evaluate_batch(&batch.job, 12, 3), SUPPLE_ERROR_ARGUMENT);
}

TEST(Levels, LeaveOutEverMoreAndFadeEvenlyBetween) {
    for (uint32_t seed = 0; seed < 6; ++seed) {
        const RandomModel source(seed);
        Loaded loaded(source.bytes());
        std::vector<float> whole(supple_morph_count(loaded.model.get())), weights = whole;
        const auto at = [&](float level, std::vector<float>& to) {
            EXPECT_EQ(loaded.instance.set_level(level), SUPPLE_OK);
            std::vector<Point> deltas = loaded.deltas(source.poses(4)[3]);
            EXPECT_EQ(supple_get_weights(loaded.instance.get(), to.data(), to.size()), SUPPLE_OK);
            return deltas;
        };
        std::vector<Point> finer = at(0, whole);
        auto left_out = std::ranges::count(whole, 0.0F);
        for (int level = 1; level <= SUPPLE_LOWEST_LEVEL; ++level) {
            const std::vector<Point> between = at(static_cast<float>(level) - 0.25F, weights);
            const std::vector<Point> coarser = at(static_cast<float>(level), weights);
            for (size_t i = 0; i < weights.size(); ++i) ASSERT_THAT(weights[i], ::testing::AnyOf(0, whole[i]));
            EXPECT_GE(std::ranges::count(weights, 0.0F), std::exchange(left_out, std::ranges::count(weights, 0.0F)));
            for (size_t i = 0; i < finer.size(); ++i) finer[i] = glm::mix(finer[i], coarser[i], 0.75F);
            EXPECT_LT(farthest_apart(between, std::exchange(finer, coarser)), 2e-3F);
        }
        EXPECT_GT(left_out, std::ranges::count(whole, 0.0F));
        EXPECT_LT(left_out, std::ssize(whole));
        for (const float bad : {-0.1F, 3.1F, NAN}) EXPECT_EQ(loaded.instance.set_level(bad), SUPPLE_ERROR_ARGUMENT);
    }
}

TEST(Changes, MatchWholeEvaluationWhateverChanges) {
    for (uint32_t seed = 0; seed < 12; ++seed) {
        Loaded whole(varied_model(seed)), lazy(varied_model(seed));
        const std::vector<Pose> poses = RandomModel(0).poses(40);
        Pose pose = poses[0];
        std::vector deltas(whole.model.vertex_count(), Point(NAN));
        for (size_t frame = 0; frame < poses.size(); ++frame) {
            if (frame % 4 == 1) pose.curves = poses[frame].curves;
            if (frame % 4 == 2) pose.skinning[frame % 3] = poses[frame].skinning[frame % 3];
            for (Loaded* each : {&whole, &lazy}) {
                ASSERT_EQ(each->instance.set_level(frame < 20 ? 0 : 1.5F), SUPPLE_OK);
                ASSERT_EQ(each->instance.set_weight(frame / 4 == 3 ? 0 : 1), SUPPLE_OK);
            }
            int changed = -1;
            ASSERT_EQ(lazy.instance.evaluate_changes<Point>(view_of(pose), 0, deltas, &changed), SUPPLE_OK);
            ASSERT_EQ(deltas, whole.deltas(pose)) << "seed " << seed << ", frame " << frame;
            EXPECT_TRUE(frame % 4 != 3 || changed == 0);
        }
    }
}

TEST(Changes, WithinTheToleranceWaitUntilTheyAddUp) {
    const RandomModel source(2);
    Loaded lazy(source.bytes());
    Pose pose = source.poses(1)[0];
    std::vector<Point> deltas(lazy.model.vertex_count());
    int writes = 0, changed = 0;
    for (int frame = 0; frame < 100; ++frame, writes += changed) {
        pose.curves[0] += 0.004F;
        ASSERT_EQ(lazy.instance.evaluate_changes<Point>(view_of(pose), 0.002F, deltas, &changed), SUPPLE_OK);
    }
    EXPECT_THAT(writes, ::testing::AllOf(::testing::Gt(2), ::testing::Lt(50)));
}

TEST(Decode, GivesAFewVerticesAndTheFrameBefore) {
    const std::vector<Pose> poses = RandomModel(0).poses(3);
    for (uint32_t seed = 0; seed < 6; ++seed) {
        Loaded loaded(varied_model(seed));
        const auto decode = [&](bool previous, const std::vector<uint32_t>& vertices = {}) {
            std::vector deltas(vertices.empty() ? loaded.model.vertex_count() : vertices.size(), Point(NAN));
            EXPECT_EQ(loaded.instance.decode<Point>(deltas, vertices, previous), SUPPLE_OK);
            return deltas;
        };
        EXPECT_THAT(decode(false), Each(Point(0)));
        const std::vector<Point> first = loaded.deltas(poses[1]);
        EXPECT_EQ(decode(true), first);
        ASSERT_EQ(loaded.instance.set_weight(0.5F), SUPPLE_OK);
        const std::vector<Point> second = loaded.deltas(poses[2]);
        EXPECT_EQ(decode(true), first);
        std::vector<uint32_t> backwards;
        for (uint32_t vertex = loaded.model.vertex_count(); vertex-- > 0;) backwards.push_back(vertex);
        EXPECT_EQ(decode(false, backwards), std::vector(second.rbegin(), second.rend()));

        ASSERT_EQ(loaded.instance.reset(), SUPPLE_OK);
        ASSERT_EQ(loaded.instance.drive(view_of(poses[2])), SUPPLE_OK);
        EXPECT_EQ(decode(true), second);
        std::vector<Point> one(1);
        EXPECT_EQ(loaded.instance.decode<Point>(one, std::vector{loaded.model.vertex_count()}), SUPPLE_ERROR_ARGUMENT);
    }
}

TEST(Morphs, TimesTheirWeightsSumToTheDeltas) {
    for (const uint32_t seed : {0, 1, 3, 4}) {
        Loaded loaded(varied_model(seed));
        const supple_model* model = loaded.model.get();
        const std::vector<Point> expected = loaded.deltas(RandomModel(0).poses(2)[1]);
        std::vector<float> weights(supple_morph_count(model));
        ASSERT_EQ(supple_get_weights(loaded.instance.get(), weights.data(), weights.size()), SUPPLE_OK);
        std::vector sum(expected.size(), Point(0));
        for (uint32_t morph = 0; morph < weights.size(); ++morph) {
            std::vector<uint32_t> vertices(supple_get_morph(model, morph, nullptr, nullptr, 0));
            std::vector<Point> deltas(vertices.size());
            supple_get_morph(model, morph, vertices.data(), &deltas[0].x, vertices.size());
            for (size_t i = 0; i < vertices.size(); ++i) sum[vertices[i]] += weights[morph] * deltas[i];
        }
        EXPECT_LT(farthest_apart(sum, expected), 1e-4F);
    }
}

TEST(Frames, NeverAllocateAndPreparingSurvivesEveryFailedAllocation) {
    const RandomModel source(3, {SUPPLE_STAGE_SURFACE, 1});
    Rigged rigged(source.bytes(), source.rig());
    const GameMesh& mesh = rigged.mesh;
    CountingAllocator allocator;
    const supple_load_options options = allocator.options();
    const Loaded loaded(source.bytes(), &options);
    const supple_geometry_mesh given = {sizeof given,
                                        &mesh.rest[0].x,
                                        &mesh.normals[0].x,
                                        &mesh.tangents[0].x,
                                        0,
                                        0,
                                        0,
                                        mesh.corners.data(),
                                        static_cast<uint32_t>(mesh.corners.size() / 3),
                                        2,
                                        mesh.skin.bones.data(),
                                        mesh.skin.weights.data()};
    const std::vector<uint32_t> same = rigged.player.rig_vertices();
    const supple_binding binding = {sizeof binding, loaded.model.vertex_count(), given.rest, 0, same.data()};
    runtime::Geometry geometry;
    supple_gpu_model* packed = nullptr;
    const int live = allocator.live;
    for (int allowed = 0; packed == nullptr; ++allowed) {
        geometry = {};
        ASSERT_EQ(allocator.live, live);
        allocator = {.allowed = allowed, .live = live};
        supple_status status = runtime::Model().bind(loaded.model, binding);
        if (status == SUPPLE_OK) status = geometry.create(loaded.model, given);
        if (status == SUPPLE_OK) status = supple_gpu_model_create(geometry.get(), &packed);
        ASSERT_EQ(status, packed != nullptr ? SUPPLE_OK : SUPPLE_ERROR_MEMORY);
    }
    allocator.allowed = INT32_MAX;

    const std::vector<Pose> poses = source.poses(5);
    Batch batch(loaded.model, poses);
    runtime::Instance& instance = batch.instances[0];
    std::vector<Rigged::Vertex> vertices;
    std::vector<std::byte> record(4096);
    supple_box box{};
    const int made = allocator.made;
    const std::vector statuses = {supple_evaluate_batch(&batch.job, 0, 5),
                                  instance.evaluate_changes<Point>(batch.views[1], 0, batch.deltas[0]),
                                  instance.drive(batch.views[2]),
                                  instance.decode<Point>(batch.deltas[0]),
                                  geometry.deform(instance, batch.views[3], rigged.job_for(vertices)),
                                  geometry.shade<Point>(mesh.rest, rigged.job_for(vertices)),
                                  geometry.find_bounds(batch.views[3], 0, box),
                                  supple_gpu_write_frame(packed, instance.get(), &batch.views[4], 0, record.data())};
    EXPECT_THAT(statuses, Each(SUPPLE_OK));
    EXPECT_EQ(allocator.made, made);
    supple_gpu_model_free(packed);
}

}  // namespace
}  // namespace supple::testing
