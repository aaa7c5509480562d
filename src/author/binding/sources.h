#pragma once

#include <vector>

#include "scene/rig.h"

namespace supple {

// What each vertex of one rig takes its deltas from in another, as supple_binding has it.
struct Sources {
    std::vector<uint32_t> vertices;
    std::vector<float> shares;     // empty, or three for each vertex as `vertices` then has
    std::vector<float> gaps;       // to the source; infinite where there is none within reach
    std::vector<float> skin_gaps;  // the share of its weights that lies on other bones than its source's
};

// In both, `points` are the target's at rest, in the source's units and axes.
// The vertex in the same place. Of several, the one whose skin and surroundings are most alike.
Sources find_same_vertices(const Rig& source, const Rig& target, std::span<const Point> points, float reach);
// The nearest point of the surface, unless other bones carry that, as between two fingers.
Sources find_nearest_surface(const Rig& source, const Rig& target, std::span<const Point> points, float reach);

}  // namespace supple
