#include "dataset/attributes.h"

#include <fmt/core.h>

#include <algorithm>

#include "dataset/animation_file.h"
#include "scene/attribute_names.h"
#include "scene/names.h"
#include "scene/patterns.h"

namespace supple {
namespace {

std::string curve_name(const Scene& scene, const Attribute& attribute) {
    return attribute_curve_name(scene.nodes[attribute.node].name, attribute.name);
}

// As the rig's file stores it. An animation's file stores whatever frame it was exported at.
float rest_value(const Character& character, const std::string& name) {
    for (const CharacterPart& part : character.parts) {
        for (const Attribute& attribute : part.scene->attributes) {
            if (curve_name(*part.scene, attribute) == name) return attribute.value;
        }
    }
    return 0;
}

int find_attribute(const Scene& scene, const std::string& name, const std::optional<std::string>& bone_namespace) {
    std::vector<int> found;
    for (int index = 0; index < std::ssize(scene.attributes); ++index) {
        if (curve_name(scene, scene.attributes[index]) == name) found.push_back(index);
    }
    if (found.size() <= 1) return found.empty() ? -1 : found[0];
    std::erase_if(found, [&](int index) {
        const std::string& node = scene.nodes[scene.attributes[index].node].name;
        const size_t colon = node.rfind(':');
        return colon != std::string::npos && node.substr(0, colon) != bone_namespace;
    });
    if (found.size() == 1) return found[0];
    throw Error("ambiguous_name", fmt::format("{} has several attributes called {}", to_text(scene.file), quote(name)),
                "", "Choose the character with --namespace, or give each node a name of its own.");
}

}  // namespace

std::set<std::string> animated_attributes(const Scene& scene) {
    std::set<std::string> names;
    const auto add = [&](const Channel& channel) {
        if (channel.property != Property::kCurve || channel.target < scene.curves.size()) return;
        const std::vector<float>& values = channel.components[0].values;
        if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end())
            names.insert(curve_name(scene, scene.attributes[channel.target - scene.curves.size()]));
    };
    for (const Take& take : scene.takes) {
        for (const Layer& layer : take.layers) std::ranges::for_each(layer.channels, add);
    }
    return names;
}

void add_attribute(Character& character, const Curve& curve) {
    character.rig.curves.push_back(curve);
    ++character.attribute_count;
}

Character read_character(const DatasetSource& source) {
    Character character = read_character(source.rigs, source.rig_options);
    std::set<std::string> animated, of_tables;
    for (const ClipSource& clip : source.clips) {
        for (std::string& name : table_attributes(clip)) of_tables.insert(std::move(name));
        if (of_tables.empty() && source.rig_options.attributes.empty()) continue;
        Findings said_later;
        animated.merge(animated_attributes(*read_animation(character, clip, said_later)));
    }
    const std::vector<std::string> names(animated.begin(), animated.end());
    std::set<size_t> chosen;
    for (size_t index = 0; index < names.size(); ++index) {
        if (of_tables.contains(names[index])) chosen.insert(index);
    }
    for (const std::string& pattern : source.rig_options.attributes) {
        for (const size_t index : find_matches(pattern, names, "animated attribute")) chosen.insert(index);
    }
    for (const size_t index : chosen) {
        const std::vector<Curve>& curves = character.rig.curves;
        if (std::ranges::find(curves, names[index], &Curve::name) == curves.end())
            add_attribute(character, {names[index], rest_value(character, names[index])});
    }
    return character;
}

std::vector<int> match_attributes(const Character& character, const Scene& animated,
                                  const std::optional<std::string>& bone_namespace, Findings& findings) {
    std::vector<int> matched;
    std::vector<std::string> missing;
    for (const Curve& curve : std::span(character.rig.curves).last(character.attribute_count)) {
        if (matched.emplace_back(find_attribute(animated, curve.name, bone_namespace)) < 0)
            missing.push_back(curve.name);
    }
    const std::string file = to_text(animated.file);
    if (!missing.empty()) {
        findings.push_back({"missing_curves", Severity::kWarning,
                            fmt::format("{} lacks attributes, which stay at rest: {}", file, quote_list(missing))});
    }
    const std::set<std::string> unread = matched.empty() ? animated_attributes(animated) : std::set<std::string>();
    if (!unread.empty()) {
        findings.push_back(make_finding(Severity::kInfo, "attributes_unread",
                                        fmt::format("{} animates attributes that are not read: {}", file,
                                                    quote_list(std::vector(unread.begin(), unread.end()))),
                                        "", "If they change the cache, name them with --attributes when training."));
    }
    return matched;
}

}  // namespace supple
