#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "dataset/dataset.h"

namespace supple {

struct TrainOptions {
    // Of the file. Without it, 75 bytes a vertex and at least 400 kB. Less is used where more would hardly show.
    std::optional<size_t> max_bytes;
    uint64_t seed = 1;
};

// The weighted RMS error of the networks, before skinning and compression.
struct CurvePoint {
    double progress = 0;  // 0 to 1
    double training_mm = 0;
    double validation_mm = 0;
};

struct TrainedModel {
    std::string bytes;  // of the .supple file
    std::vector<CurvePoint> curve;
    std::vector<size_t> training_frames, validation_frames;  // rising
    size_t patch_count = 0, region_count = 0;
    bool rest_is_exact = false;
    Findings findings;
};

// Trains the default model. The same data and options give the same bytes, at any thread count. Throws Error.
TrainedModel train(const Dataset& data, const TrainOptions& options, Progress& progress);

}  // namespace supple
