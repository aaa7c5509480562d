#pragma once

#include <filesystem>

#include "scene/scene.h"

namespace supple {

// Writes binary FBX 7400 with the nodes, meshes, skins, blend shapes and takes. Throws Error.
void write_fbx(const std::filesystem::path& path, const Scene& scene);

}  // namespace supple
