#pragma once

#include <filesystem>
#include <string_view>

#include "scene/scene.h"

namespace supple {

// Whether a file that begins with `start` (its first 4 kB, or all of it) is in a format for rigs and animations.
bool is_scene_file(std::string_view start);

// Reads a rig, an animation or both. The format is told by content. Throws Error.
Scene read_scene(const std::filesystem::path& path);

}  // namespace supple
