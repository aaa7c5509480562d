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
    std::vector<float> vertex_mm;  // each vertex's mean

    bool operator==(const ErrorFigures&) const = default;
};

// Gathers ErrorFigures frame by frame.
class ErrorSums {
public:
    explicit ErrorSums(size_t vertex_count);

    // One for each vertex.
    void add(std::span<const double> errors);
    void merge(const ErrorSums& other);
    ErrorFigures figures(const Rig& rig) const;

private:
    size_t frames_ = 0;
    double squares_ = 0, max_ = 0;
    std::vector<double> by_vertex_;
    std::vector<uint64_t> histogram_;
};

void distances_mm(const Rig& rig, std::span<const Point> from, std::span<const Point> to, std::span<double> out);

// One result for each deformer, from one pass over the cache, in memory that does not grow with its length.
std::vector<ErrorFigures> measure_errors(const Dataset& data, const std::vector<Deformer>& deformers,
                                         Progress& progress);

// The rig's own deformation. The rig must outlive it.
Deformer skinning_alone(const Rig& rig);

}  // namespace supple
