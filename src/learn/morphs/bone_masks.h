#pragma once

#include <optional>
#include <vector>

#include "learn/kinds/kind.h"

namespace supple::learn {

// Where each control's morphs may move the mesh: as the user said, or else the skin within reach of a bone. A curve or
// a bone without skin gets none, since only the data can tell.
std::vector<std::optional<Column>> control_masks(const Job& job);

// A user's weights, as a mask of morphs.
Column to_mask(const VertexWeights& weights, const Surface& surface);

// The patches that it touches, rising.
std::vector<uint32_t> patches_under(const Examples& examples, const Column& mask);
Column mask_of_patches(const Examples& examples, const std::vector<uint32_t>& patches);

}  // namespace supple::learn
