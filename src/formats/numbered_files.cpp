#include "formats/numbered_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"

namespace supple {
namespace fs = std::filesystem;

std::vector<fs::path> files_beside(const fs::path& path, std::string_view start) {
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (to_text(name).starts_with(start)) files.push_back(path.parent_path() / name);
    }
    if (error)
        throw Error("file_unreadable", fmt::format("the folder of {} cannot be listed", to_text(path)),
                    error.message() + ".", "Put the frames in a folder that you are allowed to read.");
    return files;
}

std::vector<NumberedFile> sequence_of(const fs::path& path) {
    constexpr std::string_view kDigits = "0123456789";
    const std::string stem = to_text(path.stem());
    const size_t last = stem.find_last_of(kDigits);
    if (last == std::string::npos) return {};
    std::string start = stem.substr(0, stem.find_last_not_of(kDigits, last) + 1);
    if (start.ends_with(".-") || start.ends_with("_-")) start.pop_back();
    const bool may_be_negative = start.ends_with('.') || start.ends_with('_');
    const std::string end = stem.substr(last + 1) + to_text(path.extension());

    std::vector<NumberedFile> files;
    for (fs::path& file : files_beside(path, start)) {
        const std::string rest = to_text(file.filename()).substr(start.size());
        int32_t number = 0;
        const auto [after, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
        if (error == std::errc() && after == end && (may_be_negative || !rest.starts_with('-')))
            files.push_back({number, std::move(file)});
    }
    std::ranges::sort(files, {}, [](const NumberedFile& file) { return std::tie(file.number, file.path); });
    return files;
}

}  // namespace supple
