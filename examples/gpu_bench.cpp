// Times a crowd on a GPU. It makes its own character, with the sizes of a 600 kB model of a body, and needs no file.
//
//   gpu_bench [CHARACTERS]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>
#include <random>

#include "compute/crowd.h"
#include "learn/model_writer.h"
#include "supple/supple.hpp"

namespace {

using namespace supple;

constexpr uint32_t kAround = 60, kRings = 223, kVertices = kAround * kRings, kBones = 53, kPatchRings = 2;
constexpr uint32_t kRegions = 34, kUnits = 16, kLatents = 22, kShapes = 10;
constexpr float kLength = 180;

void check(supple_status status) {
    if (status != SUPPLE_OK) throw std::runtime_error(supple_status_text(status));
}

// A tube with four bones on every vertex.
struct Tube {
    Rig rig;
    std::vector<uint32_t> corners;
    std::vector<uint16_t> bones;
    std::vector<float> weights;
    std::vector<Point> normals;
};

Tube make_tube() {
    Tube tube;
    Rig& rig = tube.rig;
    for (int bone = 0; bone < int{kBones}; ++bone) rig.bones.push_back({"bone" + std::to_string(bone), bone - 1});
    rig.meshes = {{"tube", 0, kVertices}};
    rig.skin.starts = {0};
    for (uint32_t vertex = 0; vertex < kVertices; ++vertex) {
        const uint32_t ring = vertex / kAround, next = ring * kAround + (vertex + 1) % kAround;
        const float angle = glm::radians(360.0F) * static_cast<float>(vertex % kAround) / kAround;
        tube.normals.emplace_back(std::cos(angle), 0, std::sin(angle));
        rig.rest.push_back(12.0F * tube.normals.back() + Point(0, kLength * static_cast<float>(ring) / kRings, 0));
        for (uint32_t i = 0; i < 4; ++i) {
            tube.bones.push_back(static_cast<uint16_t>(ring * (kBones - 3) / kRings + i));
            rig.skin.influences.push_back({tube.bones.back(), tube.weights.emplace_back(0.25F)});
        }
        rig.skin.starts.push_back(4 * (vertex + 1));
        if (ring + 1 < kRings)
            tube.corners.insert(tube.corners.end(),
                                {vertex, vertex + kAround, next, next, vertex + kAround, next + kAround});
    }
    return tube;
}

// Random weights, in the shape of the default kind.
std::string make_model(const Rig& rig) {
    std::mt19937 random(1);
    const auto weights = [&](size_t count) {
        std::vector<int8_t> all(count);
        for (int8_t& weight : all) weight = static_cast<int8_t>(static_cast<int>(random() % 201) - 100);
        return all;
    };
    const auto repeated = [](std::initializer_list<float> numbers, size_t each) {
        std::vector<float> all;
        for (const float number : numbers) all.insert(all.end(), each, number);
        return all;
    };
    learn::ModelWriter writer(rig);
    const format::Input inputs[] = {{{5e4F, 0, 0}, -16000, 16000}, {{0, 0, 5e4F}, -16000, 16000}};
    for (uint32_t bone = 1; bone < kBones; ++bone)
        writer.add_inputs({{{format::SourceKind::kRotationVector, bone, bone - 1, {}, 2}}}, inputs);
    std::vector<format::Span> latents;
    for (uint32_t region = 0; region < kRegions; ++region) {
        format::Span features = writer.add_copy({{1 + 2 * region, 18}});
        for (int layer = 0; layer < 2; ++layer) {
            features.count +=
                writer
                    .add_layer(format::LayerKind::kGated, {features}, weights(size_t{2} * kUnits * features.count),
                               repeated({5e-7F, 3e-3F, 0.3F, 100}, kUnits))
                    .count;
        }
        latents.push_back(writer.add_layer(format::LayerKind::kClamped, {features},
                                           weights(size_t{kLatents} * features.count),
                                           repeated({3e-3F, -16000, 16000}, kLatents)));
    }
    for (uint32_t first = 0; first < kVertices; first += kPatchRings * kAround) {
        std::vector<uint32_t> vertices(std::min(kPatchRings * kAround, kVertices - first));
        std::iota(vertices.begin(), vertices.end(), first);
        const uint32_t region = first * (kRegions - 2) / kVertices;
        const format::Span shapes =
            writer.add_layer(format::LayerKind::kLinear, {latents[region], latents[region + 1], latents[region + 2]},
                             weights(size_t{3} * kLatents * kShapes), repeated({2e-3F}, kShapes));
        writer.add_patch(vertices, region, {shapes}, weights(3 * vertices.size() * kShapes), 1e-7F);
    }
    return writer.finish();
}

std::vector<SkinningMatrix> pose_of(size_t character, size_t frame) {
    std::vector<SkinningMatrix> matrices;
    glm::mat4 matrix(1);
    for (uint32_t bone = 0; bone < kBones; ++bone) {
        const Point joint(0, kLength * static_cast<float>(bone) / kBones, 0);
        const auto phase = static_cast<float>(character * 7 + frame + size_t{bone} * 3);
        matrix = glm::translate(
            glm::rotate(glm::translate(matrix, joint), 0.1F * std::sin(phase), {std::cos(phase), 0, 0.7F}), -joint);
        matrices.emplace_back(matrix);
    }
    return matrices;
}

bool run(uint32_t count) {
    const Tube tube = make_tube();
    const std::string bytes = make_model(tube.rig);
    runtime::Model model;
    runtime::Geometry geometry;
    runtime::Instance instance;
    check(model.load(std::as_bytes(std::span(bytes))));
    check(instance.create(model));
    check(geometry.create(model, {sizeof(supple_geometry_mesh), &tube.rig.rest[0].x, &tube.normals[0].x, nullptr, 0, 0,
                                  0, tube.corners.data(), static_cast<uint32_t>(tube.corners.size() / 3), 4,
                                  tube.bones.data(), tube.weights.data()}));
    const compute::Device device;
    if (count == 0) count = device.is_software() ? 8 : 1000;
    const compute::Crowd crowd(device, *geometry.get(), count, compute::Crowd::positions_and_normals());

    std::vector<Point> expected(size_t{2} * kVertices), found = expected;
    std::vector<float> scratch(geometry.scratch_floats());
    const supple_vertex_job job = {sizeof job, &expected[0].x, &expected[1].x, nullptr, 24, 24,
                                   0,          scratch.data(), scratch.size()};
    std::vector<double> gpu_ms, cpu_ms;
    for (size_t frame = 0; frame < 21; ++frame) {
        std::chrono::duration<double, std::milli> on_cpu{};
        for (uint32_t character = 0; character < count; ++character) {
            const std::vector<SkinningMatrix> matrices = pose_of(character, frame);
            const supple_pose pose =
                runtime::make_pose({&matrices[0][0].x, size_t{12} * kBones}, SUPPLE_MATRIX_COLUMNS_3X4);
            crowd.pose(character, instance.get(), pose);
            const auto start = std::chrono::steady_clock::now();
            check(geometry.deform(instance, pose, job));
            on_cpu += std::chrono::steady_clock::now() - start;
        }
        cpu_ms.push_back(on_cpu.count());
        // The first run after a pause finds the GPU's clock low.
        for (int run = 0; run < (device.is_software() ? 0 : 20); ++run) crowd.play(count);
        gpu_ms.push_back(1000 * crowd.play(count));
    }
    crowd.vertices().read((count - 1) * found.size() * sizeof(Point), std::as_writable_bytes(std::span(found)));
    float gap_mm = 0;
    for (size_t i = 0; i < found.size(); i += 2) {
        if (const float gap = 10 * glm::distance(found[i], expected[i]); !(gap <= gap_mm)) gap_mm = gap;
    }
    std::ranges::sort(gpu_ms);
    std::ranges::sort(cpu_ms);
    std::printf("%u characters of %u vertices, with normals, from a model of %zu kB\n", count, kVertices,
                bytes.size() / 1000);
    std::printf("%s: %.3f ms%s\n", device.name().c_str(), gpu_ms[10],
                device.is_software() ? " (a program on the CPU: no GPU's speed)" : "");
    std::printf("One thread, %s: %.3f ms\nThey agree within %.2g mm.\n", supple_instruction_set(), cpu_ms[10], gap_mm);
    return gap_mm <= 0.01F && device.complaints() == 0;
}

}  // namespace

int main(int argc, char** argv) {
    char* end = nullptr;
    const unsigned long count = argc == 2 ? std::strtoul(argv[1], &end, 10) : 0;
    if (argc > 2 || count > 100'000 || (argc == 2 && (count == 0 || *end != '\0'))) {
        std::fputs("usage: gpu_bench [CHARACTERS]\n", stderr);
        return 2;
    }
    try {
        return run(static_cast<uint32_t>(count)) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
