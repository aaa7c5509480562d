#include "formats/maya/description.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <pugixml.hpp>
#include <set>

#include "formats/file_kind.h"
#include "formats/maya/chunks.h"
#include "formats/numbered_files.h"
#include "scene/names.h"

namespace supple::maya {
namespace fs = std::filesystem;
namespace {

constexpr uint64_t kMostBytes = 16'000'000;

// Removes a word and the integer after it from the start of `text`.
std::optional<int64_t> take_integer(std::string_view& text, std::string_view word = "") {
    if (!text.starts_with(word)) return std::nullopt;
    int32_t number = 0;
    const auto [end, error] = std::from_chars(text.data() + word.size(), text.data() + text.size(), number);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.data());
    return number;
}

fs::path description_beside(const fs::path& data) {
    fs::path same = fs::path(data).replace_extension(".xml");
    std::error_code error;
    if (fs::exists(same, error)) return same;
    const std::u8string stem = data.stem().u8string();
    fs::path shared = data.parent_path() / (stem.substr(0, stem.rfind(u8"Frame")) + u8".xml");
    if (fs::exists(shared, error)) return shared;
    throw Error("file_not_found", fmt::format("{} needs {}, which does not exist", to_text(data), to_text(shared)),
                "Maya writes it with the cache, and it says what the channels are.", "Copy it into the same folder.");
}

int64_t integer_of(const fs::path& path, const pugi::xml_node& node, const char* attribute) {
    std::string_view text = node.attribute(attribute).value();
    const std::optional<int64_t> number = take_integer(text);
    if (number && text.empty()) return *number;
    throw damaged(path,
                  fmt::format("{} is {}, not a whole number.", attribute, quote(node.attribute(attribute).value())));
}

// Simulations store velocities and more beside their positions.
bool holds_positions(const pugi::xml_node& channel) {
    const std::string_view meaning = channel.attribute("ChannelInterpretation").as_string("positions");
    return std::string_view(channel.attribute("ChannelType").value()).ends_with("VectorArray") &&
           (meaning == "positions" || meaning == "position");
}

}  // namespace

Description read_description(const fs::path& path) {
    Description description{identify_file(path) == FileKind::kMayaCacheDescription ? path : description_beside(path)};
    const fs::path& file = description.path;
    if (InputFile(file).size() > kMostBytes) throw damaged(file, "It is larger than 16 MB.");
    const std::string text = read_file(file);
    pugi::xml_document document;
    if (const auto result = document.load_buffer(text.data(), text.size()); !result)
        throw damaged(file, fmt::format("At byte {}: {}.", result.offset, result.description()));

    const pugi::xml_node root = document.child("Autodesk_Cache_File"), type = root.child("cacheType");
    const std::string_view layout = type.attribute("Type").value(), format = type.attribute("Format").as_string("mcc");
    if ((layout != "OneFile" && layout != "OneFilePerFrame") || (format != "mcc" && format != "mcx"))
        throw damaged(file, fmt::format("Its type is {} and its format {}.", quote(layout), quote(format)));
    description.has_file_per_frame = layout == "OneFilePerFrame";
    description.extension = format == "mcx" ? ".mcx" : ".mc";
    description.ticks_per_frame = integer_of(file, root.child("cacheTimePerFrame"), "TimePerFrame");
    if (description.ticks_per_frame <= 0) throw damaged(file, "Its frames take no time.");
    std::set<std::string_view> names;
    for (const pugi::xml_node& channel : root.child("Channels").children()) {
        if (!holds_positions(channel)) continue;
        if (const std::string_view name = channel.attribute("ChannelName").value(); !names.insert(name).second)
            throw damaged(file, fmt::format("It has two channels called {}.", quote(name)));
        const bool is_regular = std::string_view(channel.attribute("SamplingType").value()) == "Regular";
        description.channels.push_back({channel.attribute("ChannelName").value(),
                                        integer_of(file, channel, "StartTime"), integer_of(file, channel, "EndTime"),
                                        is_regular ? integer_of(file, channel, "SamplingRate") : 0});
    }
    if (description.channels.empty())
        throw Error("cache_empty", fmt::format("{} has no channel of positions", to_text(file)), "",
                    "Create a geometry cache of the meshes.");
    return description;
}

std::vector<FrameFile> frame_files(const Description& description) {
    const std::string start = to_text(description.path.stem()) + "Frame";
    std::vector<FrameFile> files;
    for (fs::path& path : files_beside(description.path, start)) {
        const std::string name = to_text(path.filename());
        std::string_view rest = name;
        const std::optional<int64_t> frame = take_integer(rest, start);
        const int64_t ticks = take_integer(rest, "Tick").value_or(0);
        if (frame && rest == description.extension)
            files.push_back({*frame * description.ticks_per_frame + ticks, std::move(path)});
    }
    std::ranges::sort(files, {}, &FrameFile::ticks);
    return files;
}

}  // namespace supple::maya
