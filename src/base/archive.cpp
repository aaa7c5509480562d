#include "base/archive.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/file.h"

namespace supple {
namespace {

constexpr size_t kBlockBytes = size_t{1} << 20;

class Hasher {
public:
    Hasher() { XXH3_64bits_reset(&state_); }

    void add(const void* bytes, size_t size) { XXH3_64bits_update(&state_, bytes, size); }
    uint64_t hash() const { return XXH3_64bits_digest(&state_); }

private:
    XXH3_state_t state_{};
};

class BufferedReader {
public:
    BufferedReader(const InputFile& file, uint64_t offset) : file_(file), offset_(offset) {}

    void read(char* bytes, size_t size) {
        while (size > 0) {
            if (used_ == block_.size()) {
                block_.resize(std::clamp<uint64_t>(file_.size() - offset_, 1, kBlockBytes));
                file_.read_at(offset_, block_.data(), block_.size());
                offset_ += block_.size();
                used_ = 0;
            }
            const size_t count = std::min(size, block_.size() - used_);
            std::memcpy(bytes, block_.data() + used_, count);
            used_ += count;
            bytes += count;
            size -= count;
        }
    }

private:
    const InputFile& file_;
    uint64_t offset_;
    std::string block_;
    size_t used_ = 0;
};

std::string first_line(std::string_view kind) { return "Supple working file: " + std::string(kind) + "\n"; }

// The file ends in the hash of what follows its first line.
bool is_whole(const InputFile& file, const std::string& line) {
    if (file.size() < line.size() + sizeof(uint64_t)) return false;
    std::string block(line.size(), '\0');
    file.read_at(0, block.data(), block.size());
    if (block != line) return false;
    const uint64_t end = file.size() - sizeof(uint64_t);
    Hasher hasher;
    for (uint64_t offset = line.size(); offset < end; offset += block.size()) {
        block.resize(std::min<uint64_t>(end - offset, kBlockBytes));
        file.read_at(offset, block.data(), block.size());
        hasher.add(block.data(), block.size());
    }
    return hasher.hash() == file.read_at<uint64_t>(end);
}

}  // namespace

uint64_t hash_contents(const Contents& contents) {
    Hasher hasher;
    Archive archive([&](void* bytes, size_t size) { hasher.add(bytes, size); }, false);
    contents(archive);
    return hasher.hash();
}

uint64_t hash_bytes(const void* bytes, size_t size, uint64_t seed) { return XXH3_64bits_withSeed(bytes, size, seed); }

void save_archive(const std::filesystem::path& path, std::string_view kind, const Contents& contents) {
    OutputFile file(path);
    file.append(first_line(kind));
    Hasher hasher;
    const auto write = [&](void* bytes, size_t size) {
        if (size == 0) return;
        hasher.add(bytes, size);
        file.append(bytes, size);
    };
    Archive archive(write, false);
    contents(archive);
    const uint64_t hash = hasher.hash();
    file.append(&hash, sizeof hash);
    file.commit();
}

bool load_archive(const std::filesystem::path& path, std::string_view kind, const Contents& contents) {
    std::optional<InputFile> file;
    const std::string line = first_line(kind);
    try {
        if (!is_whole(file.emplace(path), line)) return false;
    } catch (const Error&) {
        return false;
    }
    BufferedReader reader(*file, line.size());
    Archive archive([&](void* bytes, size_t size) { reader.read(static_cast<char*>(bytes), size); }, true);
    contents(archive);
    return true;
}

}  // namespace supple
