#pragma once

#include <string_view>

#include "formats/cache_file.h"

namespace supple {

// MDD has no signature, but its first bytes give the size of the file.
bool has_size_of_mdd(std::string_view start, uint64_t file_bytes);

std::unique_ptr<Cache> open_mdd(const std::filesystem::path& path, const CacheOptions& options);

}  // namespace supple
