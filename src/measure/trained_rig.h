#pragma once

#include <filesystem>
#include <vector>

#include "dataset/character.h"

namespace supple {

// Reads a character with the influences, weight bits and skinning that a model was trained with, unless the options
// state others. Throws Error if its unit is not the model's and the options do not say which is right.
Character read_character_for(const std::filesystem::path& model, const std::vector<std::filesystem::path>& rigs,
                             const RigOptions& options);

}  // namespace supple
