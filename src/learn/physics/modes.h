#pragma once

#include "learn/physics/footage.h"
#include "learn/physics/mirror.h"

namespace supple::learn {

// The deltas of the whole mesh are mean + shapes * places, with three rows for each vertex. The length of a list of
// places is the weighted RMS distance that it moves the vertices. Pinned vertices have rows of zeros.
struct Modes {
    Column mean;
    Table shapes;
};
SUPPLE_FIELDS(Modes, mean, shapes)

// The leading shapes of the training frames and of their steps, each as long as it is strong.
Modes outline_motion(const Examples& examples, const Footage& footage, Index count, Random& random);
// How far each vertex moves, by such an outline.
Column vertex_spreads(const Modes& outline);

// The best `count` for the outline and, if there is a mirror, for its image. Fewer if the motion has no more.
Modes find_modes(const Examples& examples, const Modes& outline, const Mirror* mirror, Index count);

// A column for each frame; then, if there is a mirror, one for each frame's image.
Table find_places(const Examples& examples, const Footage& footage, const Modes& modes, const Mirror* mirror);
// The places nearest to no deltas at all.
Column places_at_rest(const Examples& examples, const Modes& modes);

// The rows of a patch's vertices, in the order of its basis.
std::vector<Index> rows_of(std::span<const uint32_t> vertices);

}  // namespace supple::learn
