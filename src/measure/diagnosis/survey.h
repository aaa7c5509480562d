#pragma once

#include <limits>
#include <vector>

#include "measure/diagnosis/skin_regions.h"
#include "measure/errors.h"

namespace supple::diagnosis {

// The space between a deformer's surface and the cache's: negative where it lies inside, and so has lost volume.
struct VolumeChange {
    double mean_cm3 = 0;
    double mean_size_cm3 = 0;  // a loss in one frame does not cancel a gain in another
    double lowest_cm3 = std::numeric_limits<double>::infinity(), highest_cm3 = -lowest_cm3;
    size_t lowest_frame = 0, highest_frame = 0;

    bool operator==(const VolumeChange&) const = default;
};

struct RegionFigures {
    double mean_mm = 0, max_mm = 0;
    size_t max_frame = 0;
    double normals_degrees = 0;
    VolumeChange volume;

    bool operator==(const RegionFigures&) const = default;
};

struct FrameFigures {
    float mean_mm = 0, max_mm = 0, normals_degrees = 0;
    uint32_t max_vertex = 0;
    uint32_t worst_region = 0;  // the one with the largest sum of distances

    bool operator==(const FrameFigures&) const = default;
};

// The angle between a deformer's vertex normals and the cache's.
struct NormalFigures {
    double mean_degrees = 0, area_mean_degrees = 0, p99_degrees = 0;

    bool operator==(const NormalFigures&) const = default;
};

// How far one deformer is from the cache: in all, by region and by frame.
struct Survey {
    ErrorFigures errors;
    NormalFigures normals;
    VolumeChange volume;
    std::vector<RegionFigures> regions;
    std::vector<FrameFigures> frames;

    bool operator==(const Survey&) const = default;
};

// One result for each deformer, from one pass over the cache.
std::vector<Survey> survey(const Dataset& data, const SkinRegions& regions, const std::vector<Deformer>& deformers,
                           Progress& progress);

}  // namespace supple::diagnosis
