#pragma once

#include <filesystem>

#include "scene/scene.h"

namespace supple {

// Reads a rig, an animation or both. The format is told by content. Throws Error.
Scene read_scene(const std::filesystem::path& path);

}  // namespace supple
