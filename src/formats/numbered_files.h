#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace supple {

// The entries in the folder of `path` whose names begin with `start`, in no order. Throws Error.
std::vector<std::filesystem::path> files_beside(const std::filesystem::path& path, std::string_view start);

struct NumberedFile {
    int64_t number = 0;
    std::filesystem::path path;
};

// The files whose names differ from that of `path` only in its last number, by rising number. Empty if the name has
// none. A dash after a dot or an underscore is a minus sign. Throws Error.
std::vector<NumberedFile> sequence_of(const std::filesystem::path& path);

}  // namespace supple
