#pragma once

#include <cstdint>
#include <vector>

#include "measure/frame_batches.h"

namespace supple {

// The part that each vertex belongs to.
using Partition = std::vector<uint32_t>;

// A mean error over the edges whose ends are in different parts, and over the edges that lead away from those.
struct SeamError {
    double border_degrees = 0;
    double beside_degrees = 0;

    // Near 1 where no seam shows; 1 where there is no error at all.
    double ratio() const { return border_degrees == beside_degrees ? 1 : border_degrees / beside_degrees; }
};

struct SeamFigures {
    size_t border_edges = 0;
    size_t beside_edges = 0;
    // The angle between predicted and true vertex normals at an edge's ends. A step between parts raises the ratio,
    // up to 2, since an edge beside the border has one end on it.
    SeamError normals;
    // The change of normal from one end to the other, predicted minus true. A fold between parts raises the ratio.
    SeamError crease;
};

// One result for each partition, from one pass over the cache.
std::vector<SeamFigures> measure_seams(const Dataset& data, const Deformer& deformer,
                                       const std::vector<Partition>& partitions, Progress& progress);

}  // namespace supple
