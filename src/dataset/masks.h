#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "scene/rig.h"

// A weight for each of a rig's vertices. All of these throw Error.
namespace supple {

// The skin weights of the bones that match, and with `and_below` of all bones under those.
std::vector<float> mask_of_bones(const Rig& rig, std::span<const std::string> patterns, bool and_below);
std::vector<float> mask_of_meshes(const Rig& rig, std::span<const std::string> patterns);

// Vertices that the file does not name get `unnamed`. A weight above `most` is refused.
std::vector<float> read_mask(const std::filesystem::path& file, const Rig& rig, float unnamed, float most);

}  // namespace supple
