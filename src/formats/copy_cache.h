#pragma once

#include <filesystem>

#include "base/progress.h"
#include "scene/cache.h"

namespace supple {

// Streams a cache to a file, reading several frames at once. Throws Error, naming `source`, if a point is not finite.
void copy_cache(const Cache& cache, std::string_view source, const std::filesystem::path& output, Progress& progress);

}  // namespace supple
