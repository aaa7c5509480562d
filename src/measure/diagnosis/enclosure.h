#pragma once

#include <optional>
#include <vector>

#include "scene/rig.h"

namespace supple::diagnosis {

// Which side of the skin is outside, and how much it holds at rest.
struct Enclosure {
    std::vector<float> outward;  // for each mesh: 1, or -1 if its polygons face inward
    std::optional<double> cm3;   // only if every mesh is closed
};

Enclosure find_enclosure(const Rig& rig);

double cm3_per_cubic_unit(const Rig& rig);

}  // namespace supple::diagnosis
