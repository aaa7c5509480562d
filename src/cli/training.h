#pragma once

#include <filesystem>

#include "cli/console.h"
#include "learn/train.h"

namespace supple::cli {

// Trains, saves, scores the saved bytes through the runtime, and reports all that. Returns the object for --json.
Json train_and_report(const Dataset& data, const TrainOptions& options, const std::filesystem::path& output,
                      Console& console);

}  // namespace supple::cli
