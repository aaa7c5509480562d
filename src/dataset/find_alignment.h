#pragma once

#include <functional>

#include "dataset/alignment.h"
#include "dataset/samples.h"

namespace supple {

// The ratio of known units, and the one of 48 changes of axes, that best take the cache to the rig. In doubt it
// changes less. It always answers: check_fit says whether the result lines up.
Alignment find_alignment(const Samples& samples, const Space& rig_space, const CacheOverrides& given);

// The same choice, from an estimate of the scale and a measure of how far an alignment leaves the two apart.
Alignment choose_alignment(double scale_estimate, const std::function<double(const Alignment&)>& distance,
                           const Space& rig_space, const CacheOverrides& given);

// The cache's unit, such as "metres", or its length where it has no name.
std::string cache_unit_name(const Alignment& alignment, const Space& rig_space);

}  // namespace supple
