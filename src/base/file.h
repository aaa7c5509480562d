#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/system.h"

namespace supple {

static_assert(std::endian::native == std::endian::little, "Files are read and written in the machine's byte order");

// Random access to a file of any size, from several threads at once. Throws Error.
class InputFile {
public:
    explicit InputFile(std::filesystem::path path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    const std::filesystem::path& path() const { return path_; }
    uint64_t size() const { return size_; }

    // A range that passes the end is reported as a truncated file.
    void read_at(uint64_t offset, void* bytes, size_t size) const;

    template <class Value>
    Value read_at(uint64_t offset) const {
        Value value;
        read_at(offset, &value, sizeof value);
        return value;
    }

private:
    std::filesystem::path path_;
    system::Handle handle_ = 0;
    uint64_t size_ = 0;
};

// Writes under a temporary name. The file appears at commit(); without that, whatever was there stays. Throws Error.
class OutputFile {
public:
    // Creates missing folders.
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    const std::filesystem::path& path() const { return path_; }
    // Bytes appended so far.
    uint64_t size() const { return flushed_ + buffer_.size(); }

    void append(const void* bytes, size_t size);
    void append(std::string_view text) { append(text.data(), text.size()); }
    // Replaces bytes that were appended before.
    void overwrite(uint64_t offset, const void* bytes, size_t size);
    // Ends the writing, and frees the handle and the buffer, so that many files can wait for their commit.
    void close();
    void commit();

private:
    void flush();
    void write_at(uint64_t offset, const void* bytes, size_t size);
    void check(const std::error_code& error) const;

    std::filesystem::path path_, temporary_;
    system::Handle handle_ = 0;
    bool open_ = false;
    uint64_t flushed_ = 0;
    std::string buffer_;
};

// Throws Error now, before long work, if the folder is closed to writing or its disk is full.
void require_writable(const std::filesystem::path& path);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace supple
