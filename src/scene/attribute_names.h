#pragma once

#include <string>
#include <utility>

#include "scene/scene.h"

namespace supple {

// The node and the attribute of NODE.ATTRIBUTE. A name with no point belongs to a node called "controls".
std::pair<std::string, std::string> split_attribute(const std::string& name);

// NODE.ATTRIBUTE, with no namespace.
std::string attribute_curve_name(const std::string& node, const std::string& attribute);

// Adds the node too if need be. Returns the target for a channel.
uint32_t find_or_add_attribute(const std::string& name, float value, Scene& scene);

}  // namespace supple
