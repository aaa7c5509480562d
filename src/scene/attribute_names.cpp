#include "scene/attribute_names.h"

#include <algorithm>

namespace supple {

std::pair<std::string, std::string> split_attribute(const std::string& name) {
    const size_t point = name.rfind('.');
    if (point == std::string::npos) return {"controls", name};
    return {name.substr(0, point), name.substr(point + 1)};
}

std::string attribute_curve_name(const std::string& node, const std::string& attribute) {
    return node.substr(node.find_last_of(":|") + 1) + "." + attribute;
}

uint32_t find_or_add_attribute(const std::string& name, float value, Scene& scene) {
    const std::pair<std::string, std::string> parts = split_attribute(name);
    const auto node =
        static_cast<uint32_t>(std::ranges::find(scene.nodes, parts.first, &Node::name) - scene.nodes.begin());
    if (node == scene.nodes.size()) scene.nodes.push_back({parts.first});
    const auto is_it = [&](const Attribute& attribute) {
        return attribute.node == node && attribute.name == parts.second;
    };
    const auto index = static_cast<size_t>(std::ranges::find_if(scene.attributes, is_it) - scene.attributes.begin());
    if (index == scene.attributes.size()) scene.attributes.push_back({node, parts.second, value});
    return static_cast<uint32_t>(scene.curves.size() + index);
}

}  // namespace supple
