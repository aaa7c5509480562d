#pragma once

#include <filesystem>
#include <string_view>

#include "scene/scene.h"

namespace supple {

// Whether the start of a file is that of a BVH hierarchy.
bool looks_like_bvh(std::string_view start);

// A bare skeleton with one take, named after the file. Throws Error.
Scene read_bvh(const std::filesystem::path& path, std::string_view text);

}  // namespace supple
