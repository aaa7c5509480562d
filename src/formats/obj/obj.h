#pragma once

#include "formats/cache_file.h"

namespace supple {

// One frame goes to `path`. Several go to NAME.0000.obj and so on, numbered as --frames counts them.
std::unique_ptr<CacheWriter> create_obj(const std::filesystem::path& path, const CacheLayout& layout);

// Where one frame of the layout goes.
std::filesystem::path obj_frame_path(const std::filesystem::path& path, const CacheLayout& layout, size_t frame);

}  // namespace supple
