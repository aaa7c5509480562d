#include "base/system.h"

#include <algorithm>
#include <cstdlib>

#ifdef _WIN32

#define NOMINMAX
#include <io.h>
#include <windows.h>

namespace supple::system {
namespace {

constexpr size_t kLargestTransfer = size_t{1} << 30;

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

HANDLE native(Handle file) { return reinterpret_cast<HANDLE>(file); }

Handle open(const std::filesystem::path& path, DWORD access, DWORD disposition, std::error_code& error) {
    HANDLE file = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr, disposition,
                              FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) error = last_error();
    return reinterpret_cast<Handle>(file);
}

OVERLAPPED position(uint64_t offset) {
    OVERLAPPED at{};
    at.Offset = static_cast<DWORD>(offset);
    at.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return at;
}

}  // namespace

Handle open_to_read(const std::filesystem::path& path, std::error_code& error) {
    return open(path, GENERIC_READ, OPEN_EXISTING, error);
}

Handle create_temporary(const std::filesystem::path& path, std::error_code& error) {
    return open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, error);
}

size_t read_at(Handle file, uint64_t offset, void* bytes, size_t size, std::error_code& error) {
    size_t done = 0;
    for (DWORD step = 1; done < size && step > 0; done += step) {
        OVERLAPPED at = position(offset + done);
        const auto wanted = static_cast<DWORD>(std::min(size - done, kLargestTransfer));
        if (!ReadFile(native(file), static_cast<char*>(bytes) + done, wanted, &step, &at)) {
            if (GetLastError() != ERROR_HANDLE_EOF) error = last_error();
            break;
        }
    }
    return done;
}

void write_at(Handle file, uint64_t offset, const void* bytes, size_t size, std::error_code& error) {
    DWORD step = 0;
    for (size_t done = 0; done < size && !error; done += step) {
        OVERLAPPED at = position(offset + done);
        const auto wanted = static_cast<DWORD>(std::min(size - done, kLargestTransfer));
        if (!WriteFile(native(file), static_cast<const char*>(bytes) + done, wanted, &step, &at)) error = last_error();
    }
}

void flush_to_disk(Handle file, std::error_code& error) {
    if (!FlushFileBuffers(native(file))) error = last_error();
}

void close(Handle file) { CloseHandle(native(file)); }

bool standard_error_is_terminal() { return _isatty(2) != 0; }

Function find_function(const char* library, const char* name) {
    HMODULE loaded = LoadLibraryA(library);
    return loaded != nullptr ? reinterpret_cast<Function>(GetProcAddress(loaded, name)) : nullptr;
}

void set_variable(const char* name, const char* value) { _putenv_s(name, value != nullptr ? value : ""); }

double cpu_seconds() {
    FILETIME created, exited, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &created, &exited, &kernel, &user);
    const auto seconds = [](FILETIME time) { return (time.dwHighDateTime * 4294967296.0 + time.dwLowDateTime) * 1e-7; };
    return seconds(kernel) + seconds(user);
}

}  // namespace supple::system

#else

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <string>

namespace supple::system {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

// The list only grows, because a signal handler may not lock. A name that was renamed or removed is not used again.
struct Temporary {
    std::string path;
    const Temporary* earlier = nullptr;
};
std::atomic<const Temporary*> latest_temporary = nullptr;

void remove_temporaries_and_die(int number) {
    for (const Temporary* file = latest_temporary; file != nullptr; file = file->earlier) unlink(file->path.c_str());
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void replace_default_action(int number, void (*action)(int)) {
    struct sigaction current = {};
    sigaction(number, nullptr, &current);
    if (current.sa_handler == SIG_DFL) std::signal(number, action);
}

void remove_when_interrupted(const std::filesystem::path& path) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU})
        replace_default_action(number, remove_temporaries_and_die);
    // A write past `ulimit -f` then fails as any other does.
    replace_default_action(SIGXFSZ, SIG_IGN);
    auto* file = new Temporary{path.native(), latest_temporary};
    while (!latest_temporary.compare_exchange_weak(file->earlier, file)) {
    }
}

}  // namespace

Handle open_to_read(const std::filesystem::path& path, std::error_code& error) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) error = last_error();
    return file;
}

Handle create_temporary(const std::filesystem::path& path, std::error_code& error) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        error = last_error();
    } else {
        remove_when_interrupted(path);
    }
    return file;
}

size_t read_at(Handle file, uint64_t offset, void* bytes, size_t size, std::error_code& error) {
    size_t done = 0;
    while (done < size && !error) {
        const ssize_t step = pread(static_cast<int>(file), static_cast<char*>(bytes) + done, size - done,
                                   static_cast<off_t>(offset + done));
        if (step == 0) break;
        if (step > 0) done += static_cast<size_t>(step);
        if (step < 0 && errno != EINTR) error = last_error();
    }
    return done;
}

void write_at(Handle file, uint64_t offset, const void* bytes, size_t size, std::error_code& error) {
    for (size_t done = 0; done < size && !error;) {
        const ssize_t step = pwrite(static_cast<int>(file), static_cast<const char*>(bytes) + done, size - done,
                                    static_cast<off_t>(offset + done));
        if (step > 0) done += static_cast<size_t>(step);
        if (step < 0 && errno != EINTR) error = last_error();
    }
}

void flush_to_disk(Handle file, std::error_code& error) {
    // Some network file systems cannot flush, which is no reason to lose the output.
    if (fsync(static_cast<int>(file)) != 0 && errno != EINVAL && errno != ENOTSUP) error = last_error();
}

void close(Handle file) { ::close(static_cast<int>(file)); }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void set_variable(const char* name, const char* value) { value != nullptr ? setenv(name, value, 1) : unsetenv(name); }

Function find_function(const char* library, const char* name) {
    void* loaded = dlopen(library, RTLD_NOW);
    return loaded != nullptr ? reinterpret_cast<Function>(dlsym(loaded, name)) : nullptr;
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace supple::system

#endif
