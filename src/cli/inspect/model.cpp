#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/inspect/describe.h"
#include "cli/values.h"
#include "supple/supple.hpp"

namespace supple::cli {
namespace {

constexpr std::array kSkinningNames{"linear", "dual_quaternion", "blended"};
constexpr std::array kStageNames{"before_skinning", "after_skinning", "surface"};

supple_status load(runtime::Model& model, const InputFile& file, uint64_t most_bytes) {
    std::vector<std::byte> bytes(std::min(file.size(), most_bytes));
    file.read_at(0, bytes.data(), bytes.size());
    return model.load(bytes);
}

Json describe_meshes(const runtime::Model& model, Console& console) {
    Json meshes = Json::array();
    for (uint32_t index = 0; index < model.mesh_count(); ++index) {
        const supple_mesh mesh = model.mesh(index);
        print_fact(console, "mesh", fmt::format("{}: {}", mesh.name, counted(mesh.vertex_count, "vertex", "vertices")));
        // As text, because many readers of JSON round numbers of 64 bits.
        meshes.push(Json::object({{"name", mesh.name},
                                  {"first_vertex", mesh.first_vertex},
                                  {"vertices", mesh.vertex_count},
                                  {"topology_fingerprint", fmt::format("{:016x}", mesh.topology_fingerprint)},
                                  {"skin_fingerprint", fmt::format("{:016x}", mesh.skin_fingerprint)}}));
    }
    return meshes;
}

}  // namespace

std::optional<Json> describe_model(const std::filesystem::path& path, Console& console) {
    const InputFile file(path);
    runtime::Model model;
    // Some other file may be larger than memory, so the first bytes are judged alone.
    if (file.size() == 0 || load(model, file, 4096) == SUPPLE_ERROR_NOT_A_MODEL) return std::nullopt;
    const supple_status status = load(model, file, uint64_t{4} << 30);
    if (status == SUPPLE_ERROR_MEMORY) throw std::bad_alloc();
    if (status != SUPPLE_OK) {
        throw Error(status == SUPPLE_ERROR_TOO_NEW ? "model_too_new" : "model_damaged",
                    fmt::format("{} cannot be loaded", to_text(path)), supple_status_text(status),
                    "Copy it again as a binary file, or train it again with this version.");
    }
    const supple_description trained = model.description();
    console.print(fmt::format("{}: Supple model, {}", to_text(path), format_bytes(file.size())));
    Json result = Json::object({{"kind", "model"}, {"format", "supple"}, {"vertices", model.vertex_count()}});
    describe_space({trained.metres_per_unit, static_cast<Axis>(trained.right), static_cast<Axis>(trained.up),
                    static_cast<Axis>(trained.front)},
                   result, console);
    result.set("meshes", describe_meshes(model, console));
    describe_skinning(kSkinningNames.at(trained.skinning), trained.max_influences, result, console);

    std::vector<Bone> bones;
    std::vector<std::string> curves;
    for (uint32_t bone = 0; bone < model.bone_count(); ++bone)
        bones.push_back({model.bone_name(bone), model.bone_parent(bone)});
    for (uint32_t curve = 0; curve < model.curve_count(); ++curve) curves.emplace_back(model.curve_name(curve));
    describe_inputs(bones, curves, result, console);

    std::string stage = kStageNames.at(model.delta_stage());
    result.set("delta_stage", stage);
    result.set("has_state", model.has_state());
    std::ranges::replace(stage, '_', ' ');
    print_fact(console, "deltas",
               fmt::format("{}; from {}", stage, model.has_state() ? "the motion so far" : "the pose alone"));
    return result;
}

}  // namespace supple::cli
