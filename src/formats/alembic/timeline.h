#pragma once

#include "formats/alembic/archive.h"
#include "scene/cache.h"

namespace supple::alembic {

// When a mesh has something new to show: at its own samples if it deforms, and otherwise at its transforms' too.
// Empty for a mesh with one sample that never moves.
Clocks clocks_of(const Archive& archive, const PlacedMesh& mesh);

// A layout, still without tracks, with a frame for each time at which any of the meshes has something new to show.
// A rate of 0 stands for the archive's. Throws Error.
CacheLayout timeline_of(const Archive& archive, std::span<const PlacedMesh> meshes, double frames_per_second);

}  // namespace supple::alembic
