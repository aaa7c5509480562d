#pragma once

#include "formats/cache_file.h"

namespace supple {

// `path` is any file of a sequence such as NAME.0001.obj, or a single frame.
std::unique_ptr<Cache> open_obj(const std::filesystem::path& path, const CacheOptions& options);

// One frame goes to `path`. Several go to NAME.0000.obj and so on, numbered as --frames counts them.
std::unique_ptr<CacheWriter> create_obj(const std::filesystem::path& path, const CacheLayout& layout);

// Where one frame of the layout goes.
std::filesystem::path obj_frame_path(const std::filesystem::path& path, const CacheLayout& layout, size_t frame);

}  // namespace supple
