#include "compute/crowd.h"

#include "compute/gpu.h"
#include "learn/gpu/gpu.h"
#include "learn/join_models.h"
#include "learn/network/descent.h"
#include "learn/planted.h"
#include "runtime/random_model.h"
#include "support/points.h"
#include "support/rigged.h"
#include "support/swinging_tube.h"

namespace supple::testing {
namespace {

using Vertex = Rigged::Vertex;

constexpr float kHundredthMm = 1e-3F;
constexpr supple_gpu_job kAllOfVertex = {sizeof(supple_gpu_job), 0, 0, 0, sizeof(Vertex), 0, 12, 24};

class Gpu : public OnGpu {
protected:
    // Seven characters at several weights and levels, each through the poses from another start.
    void expect_the_cpus_vertices(const std::string& bytes, const Rig& rig, const std::vector<Pose>& poses,
                                  float tolerance = kHundredthMm) {
        constexpr uint32_t kCount = 7;
        Rigged rigged(bytes, rig);
        const compute::Crowd crowd(device(), *rigged.mesh.geometry.get(), kCount, kAllOfVertex);
        std::vector<runtime::Instance> instances(size_t{2} * kCount);
        for (size_t i = 0; i < instances.size(); ++i) {
            ASSERT_EQ(instances[i].create(rigged.player.model()), SUPPLE_OK);
            ASSERT_EQ(instances[i].set_level(i % kCount < 3 ? 0 : static_cast<float>(i % kCount) / 2), SUPPLE_OK);
            ASSERT_EQ(instances[i].set_weight(i % kCount == 1 ? 0.4F : 1), SUPPLE_OK);
        }
        float moved = 0;
        for (size_t frame = 0; frame < 6; ++frame) {
            const auto pose = [&](size_t i) { return view_of(poses[(frame + 5 * i) % poses.size()], 0.02F); };
            for (uint32_t i = 0; i < kCount; ++i) crowd.pose(i, instances[i].get(), pose(i));
            crowd.play(kCount);
            for (size_t i = 0; i < kCount; ++i) {
                std::vector<Vertex> expected, found(rig.rest.size());
                ASSERT_EQ(rigged.mesh.geometry.deform(instances[kCount + i], pose(i), rigged.job_for(expected)),
                          SUPPLE_OK);
                crowd.vertices().read(i * found.size() * sizeof(Vertex), std::as_writable_bytes(std::span(found)));
                const auto gap = [&](Point Vertex::*member) {
                    return farthest_apart(each(found, member), each(expected, member));
                };
                ASSERT_LT(gap(&Vertex::position), tolerance) << "frame " << frame << " of " << i;
                ASSERT_LT(std::max(gap(&Vertex::normal), gap(&Vertex::tangent)), 10 * tolerance);
                moved = std::max(moved, farthest_apart(each(found, &Vertex::position),
                                                       deformed(rig, poses[(frame + 5 * i) % poses.size()])));
            }
        }
        EXPECT_GT(moved, 0.1F);
    }
};

TEST_F(Gpu, PlaysEveryKindOfModelAsTheCpuDoes) {
    const Rig rig = make_tube();
    const Dataset data = dataset_of(rig, rest_then_bends(rig, 200), two_muscles);
    for (const std::string& kind : model_kind_names()) {
        SCOPED_TRACE(kind);
        TrainOptions options = {.kind = kind, .network = {.epochs = 30}};
        if (kind == "default") options.narrow_shapes = true;
        if (has_inertia(kind)) {
            const std::vector<Pose> poses = carry_tube(rig, 400, 1);
            const Dataset swing(rig, poses, std::make_shared<MemoryCache>(swing_tube(rig, poses)));
            expect_the_cpus_vertices(train(swing, options, silent).bytes, swing.rig(), swing.poses());
        } else {
            expect_the_cpus_vertices(train(data, options, silent).bytes, rig, data.poses());
        }
    }
}

TEST_F(Gpu, PlaysEveryLayerStageAndPart) {
    uint32_t seed = 0;
    for (const DeltaSpace& space :
         {DeltaSpace{}, {SUPPLE_STAGE_AFTER_SKINNING}, {SUPPLE_STAGE_SURFACE}, {SUPPLE_STAGE_SURFACE, 3}}) {
        const RandomModel source(++seed, space);
        // Random weights are far more touchy than trained ones.
        expect_the_cpus_vertices(learn::join_models(std::vector{source.bytes(), RandomModel(seed + 9, space).bytes()}),
                                 source.rig(), source.poses(9), 10 * kHundredthMm);
    }
}

TEST_F(Gpu, TakesTurnsAtASmallWorkBufferAddsBlendShapesAndKeepsToItsBuffers) {
    const RandomModel source(2);
    Rigged rigged(source.bytes(), source.rig());
    const std::vector<Pose> poses = source.poses(10);
    const size_t count = source.rig().rest.size();
    supple_gpu_model* model = nullptr;
    supple_gpu_sizes sizes = {sizeof sizes};
    ASSERT_EQ(supple_gpu_model_create(rigged.mesh.geometry.get(), &model), SUPPLE_OK);
    supple_gpu_describe(model, &sizes);
    const auto on_host = [&](size_t bytes) { return compute::Buffer(device(), bytes, compute::Buffer::Home::kHost); };
    const compute::Buffer buffers[] = {on_host(sizes.model_bytes), on_host(10 * sizes.frame_bytes),
                                       on_host(5 * sizes.work_bytes), on_host(0),
                                       on_host(10 * count * sizeof(glm::vec4))};
    std::memcpy(buffers[0].mapped(), supple_gpu_model_data(model), sizes.model_bytes);
    const std::span vertices(reinterpret_cast<glm::vec4*>(buffers[4].mapped()), 10 * count);
    std::ranges::fill(vertices, glm::vec4(7, 1, 2, 3));
    for (uint32_t i = 0; i < 10; ++i) {
        const supple_pose pose = view_of(poses[i]);
        ASSERT_EQ(supple_gpu_write_frame(model, rigged.instance.get(), &pose, 9 - i,
                                         buffers[1].mapped() + i * sizes.frame_bytes),
                  SUPPLE_OK);
    }
    std::vector<VkDescriptorBufferInfo> ranges;
    for (const compute::Buffer& buffer : buffers) ranges.push_back(buffer.whole());
    ranges[4].range -= 4;  // so that the last slot has no room
    const supple_vulkan_options options = {sizeof options, device().get(), SUPPLE_VK(device(), vkGetDeviceProcAddr)};
    supple_vulkan* vulkan = nullptr;
    supple_vulkan_buffers* set = nullptr;
    ASSERT_EQ(supple_vulkan_create(&options, &vulkan), SUPPLE_OK);
    ASSERT_EQ(supple_vulkan_buffers_create(vulkan, ranges.data(), &set), SUPPLE_OK);
    supple_gpu_job job = {sizeof job, 0, 11, buffers[2].size(), 16, 4, SUPPLE_GPU_ABSENT, SUPPLE_GPU_ABSENT, 1};
    device().run([&](VkCommandBuffer commands) {
        EXPECT_EQ(supple_vulkan_record(set, model, &job, commands), SUPPLE_ERROR_ARGUMENT);
        job.record_count = 10;
        EXPECT_EQ(supple_vulkan_record(set, model, &job, commands), SUPPLE_OK);
    });
    const std::vector offsets(count, Point(1, 2, 3));
    for (size_t slot = 0; slot < 9; ++slot) {
        std::vector<Vertex> expected;
        supple_vertex_job on_cpu = rigged.job_for(expected);
        on_cpu.offsets = &offsets[0].x;
        ASSERT_EQ(rigged.mesh.geometry.deform(rigged.instance, view_of(poses[9 - slot]), on_cpu), SUPPLE_OK);
        for (size_t i = 0; i < count; ++i)
            ASSERT_LT(glm::distance(vertices[slot * count + i], glm::vec4(7, expected[i].position)), 0.01F);
    }
    EXPECT_EQ(std::ranges::count(vertices.last(count), glm::vec4(7, 1, 2, 3)), count);
    supple_vulkan_buffers_free(set);
    supple_vulkan_free(vulkan);
    supple_gpu_model_free(model);
}

TEST_F(Gpu, TakesTheCpusStepsAndTrainsAsGoodAModel) {
    const auto gpu = std::make_shared<const learn::Gpu>();
    learn::Random random(1, 0);
    const learn::Table inputs = learn::random_table(100, 5, random);
    const learn::Lesson lesson = {inputs, inputs.leftCols(3).cwiseProduct(inputs.rightCols(3)), 90};
    learn::Descent here = {learn::Network(5, {7, 6}, 3, random), random}, there = here, dropped = here;
    for (int checkpoint = 0; checkpoint < 2; ++checkpoint) {
        here.advance(lesson, {.steps = 100, .batch_size = 30});
        there.advance(lesson, {.steps = 100, .batch_size = 30}, gpu.get());
        dropped.advance(lesson, {.steps = 100, .batch_size = 30, .dropout = 0.3F}, gpu.get());
    }
    EXPECT_LT((here.network.layers[0] - there.network.layers[0]).norm(), 1e-3F);
    EXPECT_LT((here.network.output - there.network.output).norm(), 1e-3F);
    EXPECT_GT((here.network.output - dropped.network.output).norm(), 1e-2F);

    const Rig rig = make_tube();
    const Dataset data = dataset_of(rig, rest_then_bends(rig, 400), two_muscles),
                  unseen = dataset_of(rig, bend_tube(rig, 50, 9, 50), two_muscles);
    TrainOptions options = {.network = {.epochs = 60}};
    const double on_cpu = share_left(train(data, options, silent), unseen);
    options.run.gpu = gpu;
    EXPECT_LT(on_cpu, 0.2);
    EXPECT_NEAR(share_left(train(data, options, silent), unseen), on_cpu, 0.2 * on_cpu);
    EXPECT_EQ(gpu->device.complaints(), 0U);
}

}  // namespace
}  // namespace supple::testing
