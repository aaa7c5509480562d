#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/progress.h"
#include "dataset/dataset.h"
#include "learn/options.h"

// All of these throw Error.
namespace supple {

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
    std::string kind;
    // Each vertex's mean distance on the training frames before compression, in the rig's units. May be empty.
    std::vector<float> uncompressed_errors;
    std::map<std::string, uint64_t> counts;  // of the kind's own things, such as "morphs"
    std::map<std::string, std::vector<double>> series;
    bool has_bytes_to_spare = false;  // so a larger budget would change nothing
};

std::vector<std::string> model_kind_names();

// Whether that kind learns from frames in order.
bool has_inertia(std::string_view kind);

// Refuses options that do not fit the rig. Training does so too, but this is quick.
void check_options(const Rig& rig, const TrainOptions& options);

// The same data and options give the same bytes, at any thread count, unless frames were added to a run folder's.
TrainedModel train(const Dataset& data, const TrainOptions& options, Progress& progress);

// Calls take(size, model) for each size that the kind can keep to. Without sizes, a range around the usual one.
void sweep(const Dataset& data, const TrainOptions& options, std::vector<size_t> sizes, Progress& progress,
           const std::function<void(size_t, const TrainedModel&)>& take);

// Packs a model again from its run folder, with no training and no cache. `adjust` may change the options of packing.
TrainedModel compress_again(std::string_view model, const std::filesystem::path& run_folder,
                            const std::function<void(TrainOptions&)>& adjust, Progress& progress);

}  // namespace supple
