#include "dataset/namespaces.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "scene/names.h"

namespace supple {
namespace {

using Renames = std::map<std::string, std::string>;

std::string bare(const std::string& name) { return name.substr(name.find_last_of(":|") + 1); }

std::string namespace_of(const std::string& name) {
    const std::string leaf = name.substr(name.rfind('|') + 1);
    const size_t colon = leaf.rfind(':');
    return colon == std::string::npos ? "" : leaf.substr(0, colon);
}

std::set<std::string> names_in(const Scene& scene) {
    std::set<std::string> names;
    for (const Node& node : scene.nodes) names.insert(node.name);
    for (const SceneCurve& curve : scene.curves) names.insert(curve.name);
    return names;
}

[[noreturn]] void refuse(const Scene& animated, const std::string& name, const std::vector<std::string>& rivals) {
    throw Error("ambiguous_namespace",
                fmt::format("{} has more than one match for {}", to_text(animated.file), quote(name)),
                fmt::format("It has {}.", quote_list(rivals)), "Choose the character with --namespace.");
}

Renames find_renames(const Scene& character, const Scene& animated, const std::optional<std::string>& chosen) {
    const std::set<std::string> ours = names_in(character), theirs = names_in(animated);
    std::map<std::string, std::vector<std::string>> offered, wanted;
    Renames renames;
    for (const std::string& name : theirs) {
        if (chosen ? namespace_of(name) == *chosen : !ours.contains(name)) offered[bare(name)].push_back(name);
    }
    for (const std::string& name : ours) {
        if (chosen || !theirs.contains(name)) wanted[bare(name)].push_back(name);
    }
    for (const auto& [key, names] : wanted) {
        const auto found = offered.find(key);
        if (found == offered.end() || names.size() > 1 || found->second == names) continue;
        if (found->second.size() > 1) refuse(animated, names[0], found->second);
        renames[found->second[0]] = names[0];
        if (theirs.contains(names[0])) renames[names[0]] = "other:" + names[0];
    }
    return renames;
}

}  // namespace

std::shared_ptr<const Scene> in_namespace_of(const Scene& character, std::shared_ptr<const Scene> animated,
                                             const std::optional<std::string>& chosen, Findings& findings) {
    if (&character == animated.get()) return animated;
    const auto is_chosen = [&](const Node& node) { return namespace_of(node.name) == chosen; };
    if (chosen && std::ranges::none_of(animated->nodes, is_chosen)) {
        throw Error("no_such_namespace", fmt::format("{} has no namespace {}", to_text(animated->file), quote(*chosen)),
                    "", "Give --namespace the part of its bones' names before the last colon.");
    }
    const Renames renames = find_renames(character, *animated, chosen);
    if (renames.empty()) return animated;

    auto renamed = std::make_shared<Scene>(*animated);
    const auto rename = [&](std::string& name) {
        if (const auto found = renames.find(name); found != renames.end()) name = found->second;
    };
    for (Node& node : renamed->nodes) rename(node.name);
    for (SceneCurve& curve : renamed->curves) {
        rename(curve.name);
        rename(curve.mesh);
    }
    findings.push_back(
        {"bone_namespace", Severity::kInfo,
         fmt::format("names in {} are matched without their namespaces: {} is {} of {}", to_text(animated->file),
                     quote(renames.begin()->first), quote(renames.begin()->second), to_text(character.file))});
    return renamed;
}

}  // namespace supple
