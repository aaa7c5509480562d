#pragma once

#include <array>
#include <span>
#include <string>

#include "scene/rig.h"

namespace supple {

// A change of units and axes, and nothing else: the new x is `scale` times the old coordinate along axes[0].
struct Alignment {
    double scale = 1;
    std::array<Axis, 3> axes = {Axis::kPlusX, Axis::kPlusY, Axis::kPlusZ};

    bool operator==(const Alignment&) const = default;
};

Alignment alignment_between(const Space& from, const Space& to);
Alignment inverse(const Alignment& alignment);
glm::dmat3 to_matrix(const Alignment& alignment);
// True if it turns a right hand into a left one.
bool mirrors(const Alignment& alignment);
// Such as "100 * (x, z, -y)".
std::string to_text(const Alignment& alignment);

void align(const Alignment& alignment, std::span<Point> points);
// Afterwards the matrices do to aligned points what they did to the points before.
void align(const Alignment& alignment, std::span<SkinningMatrix> matrices);

}  // namespace supple
