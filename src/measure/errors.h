#pragma once

#include <vector>

#include "measure/frame_batches.h"

namespace supple {

// Distances from the truth, over all vertices of all frames.
struct ErrorFigures {
    double mean_mm = 0;
    double area_mean_mm = 0;  // each vertex weighs as much as the triangles around it, at rest
    double rms_mm = 0;
    double p99_mm = 0;  // within 0.2%
    double max_mm = 0;

    bool operator==(const ErrorFigures&) const = default;
};

// One result for each deformer, from one pass over the cache, in memory that does not grow with its length.
std::vector<ErrorFigures> measure_errors(const Dataset& data, const std::vector<Deformer>& deformers,
                                         Progress& progress);

// The rig's own deformation. The rig must outlive it.
Deformer skinning_alone(const Rig& rig);

}  // namespace supple
