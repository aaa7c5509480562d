#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "dataset/cache_mapping.h"
#include "dataset/finding.h"
#include "dataset/pair.h"

namespace supple {

// The parts of a rig and a cache that show the same meshes.
struct Tracked {
    std::vector<uint32_t> vertices, points;  // of the rig, and of the cache
    std::vector<VertexRun> runs;             // if both are in the same order; empty where their counts differ
    std::optional<Error> other_counts;       // what to say then, unless split vertices explain it
};

// How unlike a mesh and a track look and move: see mesh_misfit.
using MeshMisfit = std::function<double(const Mesh&, size_t first_point, size_t point_count)>;

// Finds each mesh's track: as given, by name, by a vertex count that only one has, or by shape. A track may hold
// several meshes, and a mesh may have none. Throws Error if a mesh could have several, or none has one.
Tracked match_tracks(const Pair& pair, const MeshMisfit& misfit, Findings& findings);

}  // namespace supple
