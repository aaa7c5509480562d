#pragma once

#include <filesystem>
#include <string>

#include "scene/scene.h"

namespace supple {

// Reads the bytes of a .gltf or .glb file. Other buffers are looked for beside `path`. Throws Error.
Scene read_gltf(const std::filesystem::path& path, std::string bytes);

}  // namespace supple
