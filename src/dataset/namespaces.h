#pragma once

#include <memory>
#include <optional>
#include <string>

#include "dataset/finding.h"
#include "scene/scene.h"

namespace supple {

// `animated`, with the nodes and curves that differ from the character's only by a namespace renamed to match.
// `chosen` is the namespace to take, where the file holds several characters. Throws Error if that is not clear.
std::shared_ptr<const Scene> in_namespace_of(const Scene& character, std::shared_ptr<const Scene> animated,
                                             const std::optional<std::string>& chosen, Findings& findings);

}  // namespace supple
