#pragma once

#include <span>
#include <string>

#include "learn/compress/shapes.h"

namespace supple::learn {

struct ShippedModel {
    std::span<const Region> regions;
    std::span<const ShippedNetwork> networks;
    std::span<const ShippedPatch> patches;
};

// The bytes of its .supple file, without the regions and controls that no shape depends on.
std::string pack(const Rig& rig, const Examples& examples, const ShippedModel& model);

}  // namespace supple::learn
