#pragma once

#include <string>

#include "cli/json.h"
#include "measure/diagnosis/compare.h"

// Models side by side, as text and as JSON. `names` has one for each model.
namespace supple::cli {

std::string comparison_text(const std::vector<std::string>& names, const diagnosis::Comparison& comparison);
Json comparison_json(const std::vector<std::string>& names, const Rig& rig, const diagnosis::Comparison& comparison);

}  // namespace supple::cli
