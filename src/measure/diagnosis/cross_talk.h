#pragma once

#include <optional>

#include "base/progress.h"
#include "measure/diagnosis/probe.h"
#include "measure/diagnosis/skin_regions.h"

namespace supple::diagnosis {

// The most that one bone moves distant skin.
struct Leak {
    size_t bone = 0;
    uint32_t vertex = 0;
    double max_mm = 0;
    double distance_mm = 0;  // of the vertex, along the skeleton

    bool operator==(const Leak&) const = default;
};

struct CrossTalk {
    double distant_mm = 0;    // skin further than this from a bone, along the skeleton, is distant
    std::vector<Leak> leaks;  // of the bones that have any, the largest first

    double max_mm() const { return leaks.empty() ? 0 : leaks[0].max_mm; }
    bool operator==(const CrossTalk&) const = default;
};

// Hears each control's Probe::response_mm, from several threads.
using ResponseListener = std::function<void(size_t control, std::span<const float> mm)>;

CrossTalk measure_cross_talk(const Probe& probe, Progress& progress, const ResponseListener& listener = {});

// What one control does to one region.
struct Reach {
    size_t region = 0;
    size_t moved_vertices = 0;
    double max_mm = 0;
    std::optional<double> distance_mm;  // from a bone to the region's nearest vertex, along the skeleton
};

// Every region, the most moved first.
std::vector<Reach> measure_reach(const Probe& probe, const SkinRegions& regions, size_t control);

}  // namespace supple::diagnosis
