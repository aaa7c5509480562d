#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "scene/cache.h"

namespace supple::obj {

struct Frame {
    std::vector<Point> points;
    std::vector<Track> tracks;  // share out the points, in order
};

// Whether the start of a file is OBJ statements and nothing else.
bool looks_like_obj(std::string_view start);

// Positions, faces and object names. `path` is for messages. Throws Error.
Frame parse(const std::filesystem::path& path, std::string_view text);

}  // namespace supple::obj
