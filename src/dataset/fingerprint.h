#pragma once

#include <cstdint>

#include "scene/rig.h"

// Hashes by which a model recognises the meshes it was trained on. They are stored in files, so they must never
// change. Neither depends on units, axes, or the rounding of another export.
namespace supple {

// The vertex count and the edges, whatever the order and winding of the polygons.
uint64_t topology_fingerprint(const Mesh& mesh);

// Which bones move each vertex, by name, and how much. Edits that shift under a tenth of one vertex's weight in all
// may pass unnoticed.
uint64_t skin_fingerprint(const Rig& rig, const Mesh& mesh);

}  // namespace supple
