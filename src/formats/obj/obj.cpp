#include "formats/obj/obj.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <deque>

#include "base/file.h"
#include "base/text.h"

namespace supple {
namespace fs = std::filesystem;
namespace {

// For a float, the fewest digits that read back the same.
template <class Number>
void append_number(std::string& text, Number number) {
    std::array<char, 32> digits{};
    text += ' ';
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

// A space would end the name, # start a comment, and a backslash join the next line.
std::string object_name(std::string_view track_path) {
    std::string name = printable(track_path.substr(track_path.starts_with('/') ? 1 : 0));
    std::ranges::replace_if(
        name, [](char letter) { return letter == ' ' || letter == '#' || letter == '\\'; }, '_');
    return name.empty() ? "mesh" : name;
}

std::string face_lines(const Faces& faces, size_t first_vertex) {
    std::string text;
    std::span<const uint32_t> corners = faces.corners;
    for (const uint32_t size : faces.sizes) {
        if (size >= 3) {
            text += 'f';
            for (const uint32_t corner : corners.first(size)) append_number(text, first_vertex + corner + 1);
            text += '\n';
        }
        corners = corners.subspan(size);
    }
    return text;
}

class ObjWriter final : public CacheWriter {
public:
    ObjWriter(fs::path path, const CacheLayout& layout) : CacheWriter(layout), path_(std::move(path)) {
        size_t first_vertex = 0;
        for (const Track& track : layout.tracks) {
            faces_.push_back(face_lines(track.faces, first_vertex));
            first_vertex += track.vertex_count;
        }
    }

private:
    void write_frame(size_t frame, std::span<const Point> points) override {
        OutputFile& file = files_.emplace_back(obj_frame_path(path_, layout(), frame));
        for (size_t index = 0; index < faces_.size(); ++index) {
            const Track& track = layout().tracks[index];
            std::string text = fmt::format("o {}\n", object_name(track.path));
            for (const Point& point : points.first(track.vertex_count)) {
                text += 'v';
                for (const float coordinate : {point.x, point.y, point.z}) append_number(text, coordinate);
                text += '\n';
            }
            points = points.subspan(track.vertex_count);
            file.append(text);
            file.append(faces_[index]);
        }
        file.close();
    }

    // Only now, since new frames among an earlier sequence's would read as one animation.
    void commit() override {
        for (OutputFile& file : files_) file.commit();
    }

    fs::path path_;
    std::vector<std::string> faces_;  // for each track
    std::deque<OutputFile> files_;
};

}  // namespace

std::unique_ptr<CacheWriter> create_obj(const fs::path& path, const CacheLayout& layout) {
    return std::make_unique<ObjWriter>(path, layout);
}

fs::path obj_frame_path(const fs::path& path, const CacheLayout& layout, size_t frame) {
    if (layout.frame_count == 1) return path;
    // One width for all, so that names sort in order.
    const size_t digits = std::max<size_t>(4, std::to_string(layout.first_frame + layout.frame_count - 1).size());
    fs::path numbered = path;
    numbered.replace_extension(fmt::format(".{:0{}}", layout.first_frame + frame, digits));
    return numbered += path.extension();
}

}  // namespace supple
