#include "dataset/rig_overrides.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "scene/names.h"
#include "scene/scene.h"

namespace supple {
namespace {

void refuse(const Character& character, const char* code, const char* problem, const char* fix) {
    const auto found = std::ranges::find(character.findings, code, &Finding::code);
    if (found == character.findings.end()) return;
    throw Error(code, fmt::format("{} has {}", character.name, problem), "As read, " + found->message + ".", fix);
}

// The topmost joint above a bone of the file.
const std::string& root_above(const Scene& scene, uint32_t bone) {
    const std::vector<Bone>& bones = scene.rig.bones;
    while (bones[bone].parent >= 0 && scene.nodes[scene.bone_nodes[bones[bone].parent]].is_joint)
        bone = static_cast<uint32_t>(bones[bone].parent);
    return bones[bone].name;
}

// Reading gave the unweighted vertices of a skinned mesh to its own node. `first` is the file's first vertex in the
// rig.
void give_to_root(const Scene& scene, size_t mesh_index, size_t first, Character& character) {
    const Mesh& mesh = scene.rig.meshes[mesh_index];
    const Skin& as_read = scene.rig.skin;
    std::vector<size_t> unweighted;
    std::optional<uint32_t> skinning_bone;
    for (size_t vertex = mesh.first_vertex; vertex < mesh.first_vertex + mesh.vertex_count; ++vertex) {
        const uint32_t bone = as_read.influences[as_read.starts[vertex]].bone;
        if (scene.bone_nodes[bone] != scene.mesh_nodes[mesh_index]) {
            skinning_bone = skinning_bone.value_or(bone);
        } else if (as_read.starts[vertex + 1] - as_read.starts[vertex] == 1) {
            unweighted.push_back(first + vertex);
        }
    }
    if (!skinning_bone || unweighted.empty()) return;
    Rig& rig = character.rig;
    const std::string& name = root_above(scene, *skinning_bone);
    const auto root = static_cast<uint32_t>(std::ranges::find(rig.bones, name, &Bone::name) - rig.bones.begin());
    for (const size_t vertex : unweighted) rig.skin.influences[rig.skin.starts[vertex]].bone = root;
    character.findings.push_back({"unweighted_vertices", Severity::kInfo,
                                  fmt::format("{} has {} without skin weights, which {} moves", quote(mesh.name),
                                              counted(unweighted.size(), "vertex", "vertices"), quote(name))});
}

void give_unweighted_to_roots(Character& character) {
    const auto is_of_unweighted = [](const Finding& finding) { return finding.code == "unweighted_vertices"; };
    if (std::erase_if(character.findings, is_of_unweighted) == 0) return;
    size_t first = 0;
    for (const CharacterPart& part : character.parts) {
        for (size_t mesh = 0; mesh < part.scene->rig.meshes.size(); ++mesh)
            give_to_root(*part.scene, mesh, first, character);
        first += part.scene->rig.rest.size();
    }
}

// The shapes stay, without targets, which skin_fingerprint tells from a rig that has none.
void leave_out_blend_shapes(Character& character) {
    if (character.rig.blend_shapes.empty()) return;
    for (BlendShape& shape : character.rig.blend_shapes) shape.targets.clear();
    character.findings.push_back(
        {"game_skinning", Severity::kInfo,
         fmt::format("the blend shapes of {} are not applied: the model stands in for them", character.name)});
}

}  // namespace

void override_repairs(const RigOptions& options, Character& character) {
    if (options.refuses_uneven_weights) {
        refuse(character, "weights_normalised", "skin weights that do not sum to one",
               "Normalise them and export the rig again, or leave out --uneven-weights refuse.");
    }
    if (options.unweighted == Unweighted::kRefuse) {
        refuse(character, "unweighted_vertices", "vertices without skin weights",
               "Paint their weights, or say with --unweighted what moves them in the game.");
    }
    if (options.unweighted == Unweighted::kFollowRoot) give_unweighted_to_roots(character);
    if (options.learns_blend_shapes) leave_out_blend_shapes(character);
}

}  // namespace supple
