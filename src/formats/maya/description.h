#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace supple::maya {

constexpr double kTicksPerSecond = 6000;

// A channel of positions. Times are in ticks.
struct ChannelDescription {
    std::string name;
    int64_t start = 0, end = 0;
    int64_t step = 0;  // 0 where sampling is irregular
};

// What the .xml file of a cache says.
struct Description {
    std::filesystem::path path;
    bool has_file_per_frame = false;
    std::string extension;  // of the data files
    int64_t ticks_per_frame = 0;
    std::vector<ChannelDescription> channels;  // at least one
};

// `path` is the .xml file or one of its data files. Throws Error.
Description read_description(const std::filesystem::path& path);

struct FrameFile {
    int64_t ticks = 0;
    std::filesystem::path path;
};

// The files NAMEFrame12.mc and NAMEFrame12Tick125.mc beside the description, by rising time. Throws Error.
std::vector<FrameFile> frame_files(const Description& description);

}  // namespace supple::maya
