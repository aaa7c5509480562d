#pragma once

#include <string>
#include <vector>

#include "dataset/cache_mapping.h"
#include "dataset/finding.h"
#include "scene/rig.h"

namespace supple {

// The files of one clip, as messages name them.
struct PairNames {
    std::string rig, animation, cache;
};

// Finds each mesh's vertices in a cache: by name, else by a vertex count that only one track has. A lone track as
// large as all meshes holds them in order. Throws Error if a mesh has no track, or could have several.
std::vector<VertexRun> match_tracks(const Rig& rig, const std::vector<Track>& tracks, const PairNames& names,
                                    Findings& findings);

}  // namespace supple
