#pragma once

#include <string>

#include "cli/json.h"
#include "measure/diagnosis/diagnose.h"

// The worst regions and frames and their causes, as text and as JSON.
namespace supple::cli {

std::string diagnosis_text(const Dataset& data, const diagnosis::Diagnosis& found);
Json diagnosis_json(const Dataset& data, const diagnosis::Controls& controls, const diagnosis::Diagnosis& found);

}  // namespace supple::cli
