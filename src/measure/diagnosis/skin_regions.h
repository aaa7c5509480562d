#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/rig.h"

namespace supple::diagnosis {

// The vertices of one mesh that one bone carries most of. These come from the rig, so all models share them.
struct SkinRegion {
    std::string name;  // the bone; the mesh if that is all of it; "bone on mesh" where there are several meshes
    uint32_t mesh = 0, bone = 0;
    std::vector<uint32_t> vertices;

    double mean_of(std::span<const float> by_vertex) const;
};

struct SkinRegions {
    std::vector<SkinRegion> list;
    std::vector<uint32_t> of_vertex;
};

SkinRegions find_skin_regions(const Rig& rig);

std::span<const Influence> influences_of(const Rig& rig, size_t vertex);
// The diagonal of the box around the rest pose, in the rig's units; never zero.
double size_of(const Rig& rig);
inline double mm_per_unit(const Rig& rig) { return rig.space.metres_per_unit * 1000; }

}  // namespace supple::diagnosis
