#pragma once

#include "scene/scene.h"

// Grids of quads in centimetres, with Y up. The first `count` vertices of each are the edge by which it hangs.
namespace supple {

// 150 by 90 cm, flying towards +X from an upright pole. It has no skeleton.
Scene make_flag(uint32_t count);
// 150 cm square, hanging across Z from a height of 150. It has no skeleton.
Scene make_hanging_sheet(uint32_t count);
// On the bear's skeleton, hanging from its chest.
Scene make_cape(const Scene& bear, uint32_t count);

}  // namespace supple
