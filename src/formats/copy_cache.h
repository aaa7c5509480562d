#pragma once

#include <filesystem>

#include "base/progress.h"
#include "scene/cache.h"
#include "scene/frame_range.h"

namespace supple {

// Streams frames of `cache` to a file, reading several at once, and returns what it wrote.
// Throws Error, naming `source`, for frames that are absent or not finite.
CacheLayout copy_cache(const Cache& cache, std::string_view source, FrameRange frames,
                       const std::filesystem::path& output, Progress& progress);

}  // namespace supple
