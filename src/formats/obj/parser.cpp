#include "formats/obj/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "formats/text_lines.h"
#include "scene/names.h"

namespace supple::obj {
namespace {

// Statements that say nothing of positions or polygons.
bool is_ignored(std::string_view keyword) {
    static constexpr std::string_view kKeywords[] = {
        "vt",     "vn",    "s",     "usemtl",   "mtllib",   "vp",         "vc",       "l",    "p",
        "mg",     "lod",   "bevel", "cstype",   "deg",      "bmat",       "step",     "curv", "curv2",
        "surf",   "parm",  "trim",  "hole",     "scrv",     "sp",         "end",      "con",  "maplib",
        "usemap", "ctech", "stech", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
    return keyword.starts_with('#') || std::ranges::find(kKeywords, keyword) != std::end(kKeywords);
}

// Exporters put an object's name before its vertices or between them and its faces, so objects are told apart by
// their runs of vertices.
class Parser {
public:
    Parser(const std::filesystem::path& path, std::string_view text) : path_(path), lines_(text) {}

    Frame parse() {
        for (std::string_view line; next_statement(line);) {
            const std::string_view keyword = take_word(line);
            if (keyword == "v") {
                read_vertex(without_comment(line));
            } else if (keyword == "f") {
                read_face(without_comment(line));
            } else if (keyword == "o" || keyword == "g") {
                read_name(keyword == "o", line);
            } else if (!is_ignored(keyword)) {
                fail(fmt::format("{} is no OBJ statement", quote(keyword)));
            }
        }
        if (highest_corner_ > frame_.points.size())
            fail(fmt::format("the file ends with {} vertices, and a face names vertex {}", frame_.points.size(),
                             highest_corner_));
        finish_tracks();
        return std::move(frame_);
    }

private:
    static std::string_view without_comment(std::string_view line) { return trimmed(line.substr(0, line.find('#'))); }

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error("cache_damaged", fmt::format("{} is not a valid OBJ file", to_text(path_)),
                    fmt::format("At line {}, {}.", lines_.number(), cause), "Export or copy it again.");
    }

    // A backslash joins the next line, except after a comment or a file name, where it ends a Windows path.
    bool next_statement(std::string_view& line) {
        if (!lines_.next(line)) return false;
        if (!line.ends_with('\\') || line.starts_with('#') || line.starts_with("mtllib")) return true;
        for (joined_ = line; joined_.ends_with('\\') && lines_.next(line); joined_ += line) joined_.back() = ' ';
        line = trimmed(joined_);
        return true;
    }

    void read_name(bool is_object, std::string_view name) {
        has_objects_ |= is_object;
        if (!is_object && (has_objects_ || name == "default")) return;
        path_of_next_ = name.empty() ? "" : fmt::format("/{}", is_object ? name : take_word(name));
        starts_track_ |= is_object;
    }

    void read_vertex(std::string_view line) {
        if (std::exchange(starts_track_, false)) frame_.tracks.push_back({path_of_next_});
        Point& point = frame_.points.emplace_back();
        ++frame_.tracks.back().vertex_count;
        int count = 0;
        for (; !line.empty(); ++count) {
            const std::string_view word = take_word(line);
            const std::optional<double> number = parse_number(word);
            if (!number)
                fail(fmt::format("{} stands where a number should, with a point for its decimals", quote(word)));
            if (count < 3) point[count] = static_cast<float>(*number);
        }
        // A weight or a colour may follow.
        if (count != 3 && count != 4 && count != 6 && count != 7) fail(fmt::format("a vertex has {} numbers", count));
    }

    void read_face(std::string_view line) {
        if (frame_.tracks.empty()) fail("a face comes before any vertex");
        Track& track = frame_.tracks.back();
        if (track.faces.sizes.empty()) track.path = path_of_next_;
        // The vertices of several objects in one run belong to none of them.
        if (has_objects_ && track.path != path_of_next_) track.path.clear();
        starts_track_ = true;
        uint32_t size = 0;
        for (; !line.empty(); ++size) {
            const std::string_view word = take_word(line);
            const std::string_view digits = word.substr(0, word.find('/'));
            int32_t index = 0;
            const bool is_number = std::from_chars(digits.data(), digits.data() + digits.size(), index).ptr ==
                                   digits.data() + digits.size();
            const int64_t corner = index < 0 ? std::ssize(frame_.points) + 1 + index : index;
            if (!is_number || corner <= 0) fail(fmt::format("{} names no vertex", quote(word)));
            highest_corner_ = std::max(highest_corner_, static_cast<size_t>(corner));
            track.faces.corners.push_back(static_cast<uint32_t>(corner - 1));
        }
        if (size < 3) fail(fmt::format("a face has {} corners", size));
        track.faces.sizes.push_back(size);
    }

    // Makes corners count from their track's first vertex; if one lies in another track, all are one mesh.
    void finish_tracks() {
        size_t first = 0;
        bool are_apart = true;
        for (const Track& track : frame_.tracks) {
            for (const uint32_t corner : track.faces.corners)
                are_apart &= corner >= first && corner < first + track.vertex_count;
            first += track.vertex_count;
        }
        if (!are_apart) {
            Faces all;
            for (const Track& track : frame_.tracks) {
                all.sizes.insert(all.sizes.end(), track.faces.sizes.begin(), track.faces.sizes.end());
                all.corners.insert(all.corners.end(), track.faces.corners.begin(), track.faces.corners.end());
            }
            frame_.tracks = {{"", frame_.points.size(), std::move(all)}};
        }
        first = 0;
        for (Track& track : frame_.tracks) {
            for (uint32_t& corner : track.faces.corners) corner -= static_cast<uint32_t>(first);
            first += track.vertex_count;
        }
    }

    const std::filesystem::path& path_;
    TextLines lines_;
    Frame frame_;
    std::string joined_, path_of_next_;
    size_t highest_corner_ = 0;
    bool starts_track_ = true, has_objects_ = false;
};

}  // namespace

bool looks_like_obj(std::string_view start) {
    TextLines lines(start);
    for (std::string_view line; lines.next(line);) {
        const std::string_view keyword = take_word(line);
        if (keyword == "v") return true;
        if (keyword != "o" && keyword != "g" && !is_ignored(keyword)) break;
    }
    return false;
}

Frame parse(const std::filesystem::path& path, std::string_view text) { return Parser(path, text).parse(); }

}  // namespace supple::obj
