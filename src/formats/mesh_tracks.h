#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "scene/cache.h"
#include "scene/rig.h"

namespace supple {

// For a cache of these meshes: each a transform and its shape, as Maya names them.
inline std::vector<Track> tracks_of(std::span<const Mesh> meshes) {
    std::vector<Track> tracks;
    for (const Mesh& mesh : meshes) {
        std::string name = mesh.name.empty() ? "mesh" : mesh.name;
        std::ranges::replace(name, '/', '_');
        if (mesh.vertex_count > 0)
            tracks.push_back({fmt::format("/{0}/{0}Shape", name), mesh.vertex_count, mesh.faces});
    }
    return tracks;
}

}  // namespace supple
