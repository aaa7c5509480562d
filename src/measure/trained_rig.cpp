#include "measure/trained_rig.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "dataset/attributes.h"
#include "dataset/find_alignment.h"
#include "dataset/fingerprint.h"
#include "dataset/game_skin.h"
#include "dataset/rig_overrides.h"
#include "measure/player.h"
#include "runtime/model.h"

namespace supple {
namespace {

// Rounding may remove the weakest influences, so the limit that was given can exceed the most that a model records.
constexpr uint32_t kMostRoundedAway = 8;

// A model cannot tell a rig exported in other units from one whose unit was restated for training.
void require_same_unit(const std::string& model, double trained_metres, const Character& character) {
    const Space& space = character.rig.space;
    if (alignment_between(space, {trained_metres}).scale == 1) return;
    const std::string trained = cache_unit_name({}, {trained_metres}), stated = cache_unit_name({}, space);
    throw Error(
        "model_units",
        fmt::format("{} was trained in {}, but {} says that it is in {}", model, trained, character.name, stated), "",
        fmt::format(
            "Pass --units {} if it was trained on this file with that option, or --units {} if the file is right.",
            trained, stated));
}

// The options under which the rig's skin is the model's.
std::optional<RigOptions> trained_skinning(const runtime::Model& model, Rig rig, const RigOptions& given) {
    std::set<uint64_t> trained;
    for (uint32_t mesh = 0; mesh < model.mesh_count(); ++mesh) trained.insert(model.mesh(mesh).skin_fingerprint);
    const Skin as_file = rig.skin;
    const auto matches = [&](const RigOptions& options) {
        rig.skin = game_skin(as_file, options);
        return std::ranges::all_of(rig.meshes,
                                   [&](const Mesh& mesh) { return trained.contains(skin_fingerprint(rig, mesh)); });
    };
    const supple_description description = model.description();
    RigOptions options = given;
    if (given.weight_bits == 0 && description.weight_bits <= kMostWeightBits)
        options.weight_bits = description.weight_bits;
    for (const SkinningMethod method :
         {SkinningMethod::kAsFile, SkinningMethod::kLinear, SkinningMethod::kDualQuaternion}) {
        if (given.skinning == SkinningMethod::kAsFile) options.skinning = method;
        options.influences = given.influences;
        if (matches(options)) return options;
        for (uint32_t more = 0; given.influences == 0 && more <= (options.weight_bits > 0 ? kMostRoundedAway : 0);
             ++more) {
            options.influences = description.max_influences + more;
            if (matches(options)) return options;
        }
    }
    return std::nullopt;
}

// Failing that, the given ones, which the player will refuse.
RigOptions trained_options(const runtime::Model& model, const Character& character, const RigOptions& given) {
    for (const bool learns_blend_shapes : {false, true}) {
        for (const Unweighted unweighted : {Unweighted::kFollowMesh, Unweighted::kFollowRoot}) {
            RigOptions options = given;
            options.learns_blend_shapes |= learns_blend_shapes;
            if (given.unweighted == Unweighted::kFollowMesh) options.unweighted = unweighted;
            Character tried = character;
            override_repairs(options, tried);
            if (const auto found = trained_skinning(model, std::move(tried.rig), options)) return *found;
        }
    }
    return given;
}

float rest_value(const runtime::Model& model, uint32_t curve) {
    for (const supple_model* part = model.get(); part != nullptr; part = part->next_part) {
        for (const format::Source& source : part->file.sources) {
            if (source.kind == format::SourceKind::kCurve && source.index == curve) return source.rest[0];
        }
    }
    return 0;
}

// The model's curves that are called NODE.ATTRIBUTE come from the animation alone.
void add_attributes(const runtime::Model& model, Character& character) {
    for (uint32_t curve = 0; curve < model.curve_count(); ++curve) {
        const std::string name = model.curve_name(curve);
        const std::vector<Curve>& known = character.rig.curves;
        if (name.find('.') != std::string::npos && std::ranges::find(known, name, &Curve::name) == known.end())
            add_attribute(character, {name, rest_value(model, curve)});
    }
}

}  // namespace

Character read_character_for(const std::filesystem::path& model, const std::vector<std::filesystem::path>& rigs,
                             const RigOptions& options) {
    const runtime::Model loaded = load_model(model);
    Character character = read_character(rigs);
    if (options.metres_per_unit == 0)
        require_same_unit(to_text(model), loaded.description().metres_per_unit, character);
    apply(trained_options(loaded, character, options), character);
    add_attributes(loaded, character);
    return character;
}

}  // namespace supple
