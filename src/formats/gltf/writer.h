#pragma once

#include <filesystem>

#include "scene/scene.h"

namespace supple {

// Writes binary glTF, in metres with Y up: the nodes, meshes, skin and blend shapes, and each take with a key on every
// frame. A blend shape's in-betweens and a node's shear are lost, since glTF has neither. Throws Error.
void write_glb(const std::filesystem::path& path, const Scene& scene);

}  // namespace supple
