#pragma once

#include <set>

#include "dataset/character.h"
#include "dataset/source.h"

// Scalar attributes of an animation's nodes, as curves of the rig. Each is called NODE.ATTRIBUTE, with no namespace.
// All of these throw Error.
namespace supple {

// The character of the source's rigs, with those attributes that a clip animates and that its options or a
// clip's table name.
Character read_character(const DatasetSource& source);

// Those whose keys differ, in any take.
std::set<std::string> animated_attributes(const Scene& scene);

void add_attribute(Character& character, const Curve& curve);

// The scene's attribute for each of the character's; -1 where it has none.
std::vector<int> match_attributes(const Character& character, const Scene& animated,
                                  const std::optional<std::string>& bone_namespace, Findings& findings);

}  // namespace supple
