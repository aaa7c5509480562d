// Plays a model on two threads, and checks batches, skinning and normals against plain arithmetic. It needs the runtime
// alone, so portability.sh can build it for other processors and under ThreadSanitizer.
#include <array>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <thread>
#include <vector>

#include "supple/supple.hpp"

namespace {

using namespace supple::runtime;
using Triple = std::array<float, 3>;

constexpr uint32_t kCrowd = 22, kInfluences = 4;
std::atomic<int> faults = 0;

void expect(bool holds, const char* what) {
    if (!holds && faults++ == 0) std::fprintf(stderr, "error: %s\n", what);
}

float noise(size_t index) { return std::sin(static_cast<float>(index * index % 1009)); }

// Any mesh will do for a stored model that has no landmarks. This one is a strip.
struct Mesh {
    explicit Mesh(const Model& model) {
        for (uint32_t vertex = 0; vertex < model.vertex_count(); ++vertex) {
            rest.push_back({50 * static_cast<float>(vertex % 2), 5 * static_cast<float>(vertex), noise(vertex)});
            for (uint32_t i = 0; i < kInfluences; ++i)
                bones.push_back(static_cast<uint16_t>((vertex + i) % model.bone_count()));
            weights.insert(weights.end(), {0.1F, 0.2F, 0.3F, 0.4F});
            if (vertex >= 2) corners.insert(corners.end(), {vertex - 2, vertex - 1 + vertex % 2, vertex - vertex % 2});
        }
    }

    std::vector<Triple> rest;
    std::vector<uint16_t> bones;
    std::vector<float> weights;
    std::vector<uint32_t> corners;
};

void check_vertices(const Mesh& mesh, const float* matrices, const std::vector<Triple>& deltas,
                    const std::vector<Triple>& positions, const std::vector<Triple>& normals) {
    std::vector<Triple> sums(positions.size());
    for (size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        const auto edge = [&](size_t to, size_t axis) {
            return positions[mesh.corners[corner / 3 * 3 + to]][axis % 3] -
                   positions[mesh.corners[corner / 3 * 3]][axis % 3];
        };
        for (size_t axis = 0; axis < 3; ++axis)
            sums[mesh.corners[corner]][axis] +=
                edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1);
    }
    for (size_t i = 0; i < 3 * positions.size(); ++i) {
        const size_t vertex = i / 3, axis = i % 3;
        float skinned = 0;
        for (size_t entry = vertex * kInfluences; entry < (vertex + 1) * kInfluences; ++entry) {
            const float* row = matrices + size_t{12} * mesh.bones[entry] + 4 * axis;
            for (size_t k = 0; k < 4; ++k)
                skinned += mesh.weights[entry] * row[k] * (k < 3 ? mesh.rest[vertex][k] + deltas[vertex][k] : 1);
        }
        expect(std::abs(skinned - positions[vertex][axis]) < 1e-2F, "a position is wrong");
        const Triple& sum = sums[vertex];
        expect(std::abs(sum[axis] / std::hypot(sum[0], sum[1], sum[2]) - normals[vertex][axis]) < 1e-2F,
               "a normal is wrong");
    }
}

}  // namespace

int main(int argc, char** argv) {
    std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    Model model;
    if (model.load(std::as_bytes(std::span(bytes))) != SUPPLE_OK) return 2;
    const Mesh mesh(model);
    Geometry geometry;
    if (geometry.create(
            model, {sizeof(supple_geometry_mesh), mesh.rest[0].data(), nullptr, nullptr, 0, 0, 0, mesh.corners.data(),
                    model.vertex_count() - 2, kInfluences, mesh.bones.data(), mesh.weights.data()}) != SUPPLE_OK) {
        return 2;
    }
    const size_t matrix_floats = size_t{12} * model.bone_count(), each = matrix_floats + model.curve_count();
    std::vector<float> numbers(each * kCrowd);
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = 0.1F * noise(i) + (i % each % 12 % 5 == 0 ? 1.0F : 0.0F);
    std::vector<Instance> instances(kCrowd);
    std::vector deltas(kCrowd, mesh.rest);
    std::vector<supple_instance*> handles;
    std::vector<supple_pose> poses;
    std::vector<float*> outputs;
    for (size_t i = 0; i < kCrowd; ++i) {
        expect(instances[i].create(model) == SUPPLE_OK, "an instance was refused");
        handles.push_back(instances[i].get());
        const std::span own(&numbers[i * each], each);
        poses.push_back(make_pose(own.first(matrix_floats), SUPPLE_MATRIX_ROWS_3X4, own.subspan(matrix_floats)));
        outputs.push_back(deltas[i][0].data());
    }
    const supple_batch batch = {sizeof batch, kCrowd, handles.data(), poses.data(), outputs.data()};
    const auto play = [&](uint32_t range) {
        const uint32_t first = supple_batch_split(kCrowd, 2, range), end = supple_batch_split(kCrowd, 2, range + 1);
        expect(supple_evaluate_batch(&batch, first, end - first) == SUPPLE_OK, "a batch was refused");
        std::vector<Triple> alone = mesh.rest, positions = alone, normals = alone;
        std::vector<float> scratch(geometry.scratch_floats());
        const supple_vertex_job job = {sizeof job, positions[0].data(), normals[0].data(), nullptr, 0, 0,
                                       0,          scratch.data(),      scratch.size()};
        for (size_t i = first; i < end; ++i) {
            expect(instances[i].evaluate<Triple>(poses[i], alone) == SUPPLE_OK && alone == deltas[i],
                   "a batch differs");
            expect(geometry.deform(instances[i], poses[i], job) == SUPPLE_OK, "a pose was refused");
            check_vertices(mesh, poses[i].matrices, alone, positions, normals);
        }
    };
    std::thread other(play, 1);
    play(0);
    other.join();
    std::printf("%s: %d faults\n", supple_instruction_set(), faults.load());
    return faults > 0 ? 1 : 0;
}
