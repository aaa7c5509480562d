#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace supple {

// The paths at or below `object`, as indices: it is a whole path or, if it is no such thing, the end of exactly one
// object's path. Empty stands for all. Throws Error.
std::vector<size_t> select_paths(const std::filesystem::path& file, std::span<const std::string> paths,
                                 std::string object);

// For a format that is one list of vertices. Throws Error unless `object` is empty.
void refuse_object(const std::filesystem::path& file, std::string_view format, const std::string& object);

}  // namespace supple
