#include "base/file.h"

#include <fmt/core.h>

#include <random>
#include <utility>

#include "base/error.h"

namespace supple {
namespace fs = std::filesystem;
namespace {

constexpr size_t kBufferBytes = size_t{1} << 20;

Error unreadable(const fs::path& path, const std::error_code& error) {
    if (error == std::errc::no_such_file_or_directory) {
        return {"file_not_found", fmt::format("{} does not exist", to_text(path)), "", "Check the path."};
    }
    return {"file_unreadable", fmt::format("{} cannot be read", to_text(path)), error.message() + ".",
            "Give the path of a regular file that you are allowed to read."};
}

}  // namespace

InputFile::InputFile(fs::path path) : path_(std::move(path)) {
    std::error_code error;
    size_ = fs::file_size(path_, error);
    if (!error) handle_ = system::open_to_read(path_, error);
    if (error) throw unreadable(path_, error);
}

InputFile::~InputFile() { system::close(handle_); }

void InputFile::read_at(uint64_t offset, void* bytes, size_t size) const {
    std::error_code error;
    if (offset <= size_ && system::read_at(handle_, offset, bytes, size, error) == size) return;
    if (error) throw unreadable(path_, error);
    throw Error("file_truncated", fmt::format("{} is cut short", to_text(path_)),
                fmt::format("It has {} bytes, but {} more are needed from byte {}.", size_, size, offset),
                "Copy or export it again, and let that finish.");
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), temporary_(path_) {
    std::error_code error;
    if (!path_.has_filename() || fs::is_directory(path_, error)) check(make_error_code(std::errc::is_a_directory));
    error.clear();
    if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
    check(error);
    temporary_.replace_filename(fmt::format(".supple-{:08x}.partial", std::random_device()()));
    handle_ = system::create_temporary(temporary_, error);
    check(error);
    open_ = true;
}

OutputFile::~OutputFile() {
    if (open_) system::close(handle_);
    std::error_code ignored;
    fs::remove(temporary_, ignored);
}

void OutputFile::append(const void* bytes, size_t size) {
    buffer_.append(static_cast<const char*>(bytes), size);
    if (buffer_.size() >= kBufferBytes) flush();
}

void OutputFile::overwrite(uint64_t offset, const void* bytes, size_t size) {
    flush();
    write_at(offset, bytes, size);
}

void OutputFile::commit() {
    flush();
    std::error_code error;
    system::flush_to_disk(handle_, error);
    check(error);
    system::close(handle_);
    open_ = false;
    fs::rename(temporary_, path_, error);
    check(error);
}

void OutputFile::flush() {
    write_at(flushed_, buffer_.data(), buffer_.size());
    flushed_ += buffer_.size();
    buffer_.clear();
}

void OutputFile::write_at(uint64_t offset, const void* bytes, size_t size) {
    std::error_code error;
    system::write_at(handle_, offset, bytes, size, error);
    check(error);
}

void OutputFile::check(const std::error_code& error) const {
    if (!error) return;
    throw Error("file_unwritable", fmt::format("{} cannot be written", to_text(path_)), error.message() + ".",
                error == std::errc::no_space_on_device ? "Free some space, or write to another disk."
                                                       : "Name a file in a folder that you are allowed to write to.");
}

std::string read_file(const fs::path& path) {
    const InputFile file(path);
    std::string bytes(file.size(), '\0');
    file.read_at(0, bytes.data(), bytes.size());
    return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.append(bytes);
    file.commit();
}

}  // namespace supple
