#include "fuzz/targets.h"

#include <supple/supple.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "formats/bvh/bvh.h"
#include "formats/cache_file.h"
#include "formats/fbx/reader.h"
#include "formats/gltf/reader.h"
#include "runtime/checksum.h"
#include "runtime/format.h"
#include "scene/animation.h"
#include "scene/skinning.h"
#include "support/files.h"

namespace supple::testing {
namespace {

// Enough to reach every path, and few enough to stay quick.
constexpr size_t kMostFrames = 4, kMostVertices = 1'000'000;

const TemporaryFolder& folder() {
    static const TemporaryFolder temporary;
    return temporary;
}

template <class Read>
bool play_scene(Read read) {
    try {
        const auto scene = std::make_shared<const Scene>(read());
        const Animation animation(scene, scene);
        std::vector<Point> points(scene->rig.rest.size());
        for (size_t frame = 0; frame < std::min(animation.frame_count(), kMostFrames); ++frame)
            deform(scene->rig, animation.pose_at(animation.seconds_of(frame)), {}, points);
        return true;
    } catch (const Error&) {
        return false;
    }
}

std::filesystem::path stored(const char* name, std::string_view bytes) {
    std::ofstream(folder() / name, std::ios::binary) << bytes;
    return folder() / name;
}

bool play_cache(const std::filesystem::path& path) {
    try {
        const std::unique_ptr<Cache> cache = open_cache(path);
        std::vector<Point> points(cache->layout().vertex_count());
        for (size_t frame = 0; frame < std::min(cache->layout().frame_count, kMostFrames); ++frame)
            cache->read(frame, points);
        return true;
    } catch (const Error&) {
        return false;
    }
}

// The description, a zero, and the data file.
bool play_maya_cache(std::string_view bytes) {
    const size_t zero = std::min(bytes.find('\0'), bytes.size());
    for (const char* name : {"a.mc", "a.mcx", "aFrame1.mc"})
        stored(name, bytes.substr(std::min(zero + 1, bytes.size())));
    return play_cache(stored("a.xml", bytes.substr(0, zero)));
}

// The checksum is made right first, or it would hide all that lies behind it.
bool play_model(std::string_view bytes) {
    std::string file(bytes);
    if (file.size() >= sizeof(format::Header)) {
        const uint32_t checksum = runtime::file_checksum(std::as_bytes(std::span(file)));
        std::memcpy(&file[offsetof(format::Header, checksum)], &checksum, sizeof checksum);
    }
    supple_model* model = nullptr;
    supple_instance* instance = nullptr;
    supple_model_load(file.data(), file.size(), nullptr, &model);
    if (model == nullptr) return false;
    if (supple_vertex_count(model) <= kMostVertices) supple_instance_create(model, &instance);
    if (instance != nullptr) {
        const std::vector<SkinningMatrix> matrices(supple_bone_count(model), SkinningMatrix(1));
        const std::vector<float> curves(supple_curve_count(model), 0.5F);
        const supple_pose pose{sizeof pose,
                               reinterpret_cast<const float*>(matrices.data()),
                               supple_bone_count(model),
                               SUPPLE_MATRIX_COLUMNS_3X4,
                               0,
                               curves.data(),
                               supple_curve_count(model)};
        std::vector<float> deltas(size_t{3} * supple_vertex_count(model));
        supple_evaluate(instance, &pose, deltas.data(), 0);
        supple_instance_free(instance);
    }
    supple_model_free(model);
    return true;
}

constexpr auto kTargets = std::to_array<FuzzTarget>({
    {"fbx", [](std::string_view bytes) { return play_scene([&] { return read_fbx("a.fbx", std::string(bytes)); }); }},
    {"gltf",
     [](std::string_view bytes) {
         return play_scene([&] { return read_gltf(folder() / "a.glb", std::string(bytes)); });
     }},
    {"bvh", [](std::string_view bytes) { return play_scene([&] { return read_bvh("a.bvh", bytes); }); }},
    {"alembic", [](std::string_view bytes) { return play_cache(stored("a.abc", bytes)); }},
    {"pc2", [](std::string_view bytes) { return play_cache(stored("a.pc2", bytes)); }},
    {"mdd", [](std::string_view bytes) { return play_cache(stored("a.mdd", bytes)); }},
    {"obj", [](std::string_view bytes) { return play_cache(stored("a.obj", bytes)); }},
    {"maya", play_maya_cache},
    {"model", play_model},
});

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kTargets; }

}  // namespace supple::testing
