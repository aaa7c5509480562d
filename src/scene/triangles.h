#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scene/rig.h"

namespace supple {

// The polygons of all meshes as fans of triangles, which index Rig::rest.
std::vector<std::array<uint32_t, 3>> triangles(const Rig& rig);

}  // namespace supple
