#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

// Tables of named numbers, with a row for each frame. Both throw Error.
namespace supple {

struct CsvColumn {
    std::string name;
    std::vector<float> values;
};

// Without a column called "frame" or "time". There is at least one other, and one row.
std::vector<CsvColumn> read_csv(const std::filesystem::path& file);

void write_csv(const std::filesystem::path& file, std::span<const CsvColumn> columns, int64_t first_frame,
               size_t frame_count);

}  // namespace supple
