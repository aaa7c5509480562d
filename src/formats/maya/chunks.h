#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "base/error.h"
#include "base/file.h"
#include "scene/math.h"

// The groups of tagged chunks in a .mc file (32-bit sizes) or a .mcx file (64-bit sizes).
namespace supple::maya {

// Where the vectors of one channel lie.
struct Vectors {
    uint64_t offset = 0, count = 0;
    bool is_double = false;
};

// All channels at one time.
struct Sample {
    std::optional<int64_t> ticks;  // a file that holds only this sample leaves them out
    std::map<std::string, Vectors> channels;
    uint64_t end = 0;  // where the next sample starts
};

// Safe from several threads. Every function throws Error.
class DataFile {
public:
    explicit DataFile(const std::filesystem::path& path);

    const InputFile& file() const { return file_; }
    uint64_t first_sample() const { return first_sample_; }
    Sample sample_at(uint64_t offset) const;
    // `points` has the channel's count.
    void read(const Vectors& vectors, std::span<Point> points) const;

private:
    struct Chunk {
        std::string tag;
        uint64_t offset = 0, size = 0;  // of its data
    };

    Chunk chunk_at(uint64_t offset, uint64_t end) const;
    Chunk group_at(uint64_t offset, std::string_view type) const;
    int32_t integer_in(const Chunk& chunk) const;
    [[noreturn]] void fail(uint64_t offset, std::string_view cause) const;

    InputFile file_;
    uint64_t alignment_ = 4, first_sample_ = 0;
};

Error damaged(const std::filesystem::path& path, const std::string& evidence);

}  // namespace supple::maya
