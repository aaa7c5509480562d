#pragma once

#include <filesystem>

#include "cli/console.h"
#include "scene/cache.h"

namespace supple::cli {

// Prints what a command wrote, and returns the same as JSON.
Json report_written_cache(const std::filesystem::path& output, const CacheLayout& layout, Console& console);

}  // namespace supple::cli
