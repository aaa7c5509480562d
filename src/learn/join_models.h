#pragma once

#include <span>
#include <string>

namespace supple::learn {

// One file whose deltas are the sum of the models'. They are the bytes of .supple files of one rig and delta space, and
// may have several parts themselves. A single model comes back unchanged, and the result is never larger than the
// models together. Throws Error.
std::string join_models(std::span<const std::string> models);

struct WeightedModel {
    std::string name;  // for messages
    std::string bytes;
    float weight = 1;
};

// The same, with each model's deltas scaled.
std::string blend_models(std::span<const WeightedModel> models);

}  // namespace supple::learn
