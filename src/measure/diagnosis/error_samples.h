#pragma once

#include <optional>

#include "measure/diagnosis/controls.h"
#include "measure/diagnosis/skin_regions.h"
#include "measure/frame_batches.h"

namespace supple::diagnosis {

// A closer look at one region's error, in some frames. Its lists have an entry for each of those.
struct ErrorSample {
    size_t region = 0;
    std::vector<uint32_t> vertices;            // a few, drawn by their share of the region's error
    std::vector<std::vector<Point>> offsets;   // of those from the cache, turned back to the rest pose
    std::vector<float> model_mm, skinning_mm;  // the mean over the whole region
    std::vector<float> rough_mm, plain_mm;     // of those vertices: from their neighbours' offsets, and from zero

    // These two look at the first `frames` frames, and give about 1 for pure noise and 0 for none.
    // How far neighbouring vertices err apart.
    double roughness(size_t frames) const;
    // How far the error differs between frames with the same pose; nothing if there are too few.
    std::optional<double> disagreement(std::span<const std::pair<size_t, size_t>> twins) const;
};

// `vertex_mm` is each vertex's mean error.
std::vector<ErrorSample> sample_errors(const Dataset& data, const Deformer& model, const SkinRegions& regions,
                                       std::span<const size_t> chosen_regions, std::span<const float> vertex_mm,
                                       std::span<const size_t> frames, Progress& progress);

// Pairs among the first `frames` poses that are all but equal, and do not follow each other.
std::vector<std::pair<size_t, size_t>> find_twins(const Readings& readings, size_t frames);

}  // namespace supple::diagnosis
