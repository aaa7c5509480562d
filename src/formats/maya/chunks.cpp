#include "formats/maya/chunks.h"

#include <fmt/core.h>

#include <glm/vec3.hpp>
#include <vector>

#include "formats/big_endian.h"

namespace supple::maya {
namespace {

constexpr uint64_t kTagBytes = 4, kLongestName = 4096;

}  // namespace

Error damaged(const std::filesystem::path& path, const std::string& evidence) {
    return {"cache_damaged", fmt::format("{} is damaged", to_text(path)), evidence,
            "Copy or create the cache again, and let that finish."};
}

DataFile::DataFile(const std::filesystem::path& path) : file_(path) {
    if (file_.read_at<char>(3) == '8') alignment_ = 8;
    const Chunk header = group_at(0, "CACH");
    first_sample_ = header.offset + header.size;
}

void DataFile::fail(uint64_t offset, std::string_view cause) const {
    throw damaged(file_.path(), fmt::format("At byte {}, {}.", offset, cause));
}

// A tag and a size, each as wide as the alignment.
DataFile::Chunk DataFile::chunk_at(uint64_t offset, uint64_t end) const {
    std::array<char, 16> bytes{};
    file_.read_at(offset, bytes.data(), 2 * alignment_);
    Chunk chunk{{bytes.data(), kTagBytes},
                offset + 2 * alignment_,
                alignment_ == 8 ? from_big_endian<uint64_t>(&bytes[8]) : from_big_endian<uint32_t>(&bytes[4])};
    if (chunk.offset > end || chunk.size > end - chunk.offset) fail(offset, "a chunk passes the end of its group");
    return chunk;
}

DataFile::Chunk DataFile::group_at(uint64_t offset, std::string_view type) const {
    Chunk group = chunk_at(offset, INT64_MAX);
    const auto found = file_.read_at<std::array<char, kTagBytes>>(group.offset);
    if (group.tag != (alignment_ == 8 ? "FOR8" : "FOR4") || group.size < kTagBytes ||
        std::string_view(found.data(), found.size()) != type)
        fail(offset, fmt::format("a {} group should begin", type));
    // Reports a truncated file.
    file_.read_at<char>(group.offset + group.size - 1);
    return {group.tag, group.offset + kTagBytes, group.size - kTagBytes};
}

int32_t DataFile::integer_in(const Chunk& chunk) const {
    if (chunk.size != sizeof(int32_t)) fail(chunk.offset, "a number has the wrong size");
    return from_big_endian<int32_t>(file_.read_at<std::array<char, sizeof(int32_t)>>(chunk.offset).data());
}

Sample DataFile::sample_at(uint64_t offset) const {
    const Chunk group = group_at(offset, "MYCH");
    Sample sample{.end = group.offset + group.size};
    std::string name;
    uint64_t count = 0;
    for (uint64_t at = group.offset; at < sample.end;) {
        const Chunk chunk = chunk_at(at, sample.end);
        if (chunk.tag == "TIME") sample.ticks = integer_in(chunk);
        if (chunk.tag == "SIZE") count = static_cast<uint32_t>(integer_in(chunk));
        if (chunk.tag == "CHNM") {
            if (chunk.size > kLongestName) fail(at, fmt::format("a name has more than {} bytes", kLongestName));
            name.resize(chunk.size);
            file_.read_at(chunk.offset, name.data(), name.size());
            name.resize(std::min(name.size(), name.find('\0')));
        }
        if (chunk.tag == "FVCA" || chunk.tag == "DVCA") {
            const bool is_double = chunk.tag == "DVCA";
            if (chunk.size != count * (is_double ? sizeof(glm::dvec3) : sizeof(Point)))
                fail(at, fmt::format("{} vectors are declared in {} bytes", count, chunk.size));
            sample.channels[name] = {chunk.offset, count, is_double};
        }
        at = chunk.offset + (chunk.size + alignment_ - 1) / alignment_ * alignment_;
    }
    return sample;
}

void DataFile::read(const Vectors& vectors, std::span<Point> points) const {
    if (!vectors.is_double) return read_big_endian<float>(file_, vectors.offset, std::as_writable_bytes(points));
    std::vector<glm::dvec3> wide(points.size());
    read_big_endian<double>(file_, vectors.offset, std::as_writable_bytes(std::span(wide)));
    std::ranges::copy(wide, points.begin());
}

}  // namespace supple::maya
