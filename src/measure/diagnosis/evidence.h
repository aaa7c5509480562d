#pragma once

#include "measure/diagnosis/coverage.h"
#include "measure/diagnosis/cross_talk.h"
#include "measure/diagnosis/predictors.h"

namespace supple::diagnosis {

// A region's mean errors as its model's training left them.
struct TrainingErrors {
    double training_mm = 0, validation_mm = 0;
    double training_skinning_mm = 0, validation_skinning_mm = 0;
    std::optional<double> uncompressed_mm;
    size_t frames = 0;  // trained on
};

TrainingErrors training_errors(const TrainingRecord& record, const SkinRegion& region);

// How one frame's pose is unlike the training poses, as far as a region goes.
struct Gap {
    std::optional<size_t> control;  // none if only the combination is new
    Excess excess;
};

// All that is known of one region's error.
struct Evidence {
    size_t region = 0;
    size_t even_frames = 0;  // the first entries of the next three lists; the rest are frames asked for by name
    std::vector<float> model_mm, skinning_mm;
    std::vector<std::optional<Gap>> gaps;
    std::vector<size_t> drivers;  // the controls that matter there, those that the model reads first
    std::optional<TrainingErrors> training;
    std::optional<Predictability> predictability;  // none on too few frames
    double roughness = 0;
    std::optional<double> disagreement;
};

struct Inquiry {
    const Dataset& data;
    const Player& player;
    const Probe& probe;
    const SkinRegions& regions;
    const TrainingRecord* record = nullptr;
    std::span<const float> vertex_mm;  // the model's mean error
    std::vector<size_t> chosen_regions, named_frames;
};

struct Gathered {
    std::vector<Evidence> evidence;  // for each chosen region
    CrossTalk cross_talk;            // which the same probing gives
};

// Reads a few hundred frames of the cache, however long it is.
Gathered gather_evidence(const Inquiry& inquiry, Progress& progress);

}  // namespace supple::diagnosis
