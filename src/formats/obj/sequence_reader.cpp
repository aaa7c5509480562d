#include <fmt/core.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "formats/numbered_files.h"
#include "formats/obj/obj.h"
#include "formats/obj/parser.h"
#include "formats/tracks.h"

namespace supple {
namespace fs = std::filesystem;
namespace {

constexpr uint64_t kMostFileBytes = 2'000'000'000;

obj::Frame read_frame(const fs::path& path) {
    if (InputFile(path).size() > kMostFileBytes)
        throw Error("cache_too_large",
                    fmt::format("{} is larger than the 2 GB that an OBJ file may have", to_text(path)), "",
                    "Export it without normals and UVs, or as Alembic.");
    obj::Frame frame = obj::parse(path, read_file(path));
    if (frame.points.empty())
        throw Error("cache_empty", fmt::format("{} has no vertices", to_text(path)), "", "Export it again.");
    return frame;
}

// A missing file would shift every later frame against its pose.
void require_even_steps(std::span<const NumberedFile> files) {
    int64_t step = INT64_MAX;
    for (size_t i = 1; i < files.size(); ++i) step = std::min(step, files[i].number - files[i - 1].number);
    for (size_t i = 1; i < files.size(); ++i) {
        const NumberedFile &before = files[i - 1], &after = files[i];
        if (after.number == before.number)
            throw Error(
                "cache_damaged",
                fmt::format("{} and {} are both frame {}", to_text(before.path), to_text(after.path), after.number), "",
                "Keep one sequence in the folder.");
        if (step > 0 && after.number - before.number != step)
            throw Error("missing_frames",
                        fmt::format("the sequence of {} lacks frame {}", to_text(before.path), before.number + step),
                        fmt::format("The next file is {}.", to_text(after.path)),
                        "Export the missing frames, move stray files away, or convert a part with --frames.");
    }
}

class ObjSequence final : public Cache {
public:
    ObjSequence(const fs::path& path, const CacheOptions& options) : files_(sequence_of(path)) {
        layout_.frames_per_second = options.frames_per_second;
        for (const NumberedFile& file : files_) {
            layout_.frame_numbers.push_back(static_cast<double>(file.number));
            if (options.frames_per_second > 0)
                layout_.seconds.push_back(layout_.frame_numbers.back() / options.frames_per_second);
        }
        if (files_.empty()) files_.push_back({0, path});
        layout_.frame_count = files_.size();
        layout_.keep_frames(within(options.frames, layout_.frame_count, to_text(path)));
        require_even_steps(std::span(files_).subspan(layout_.first_frame, layout_.frame_count));

        all_tracks_ = read_frame(files_[layout_.first_frame].path).tracks;
        std::vector<std::string> paths;
        for (const Track& track : all_tracks_) paths.push_back(track.path);
        chosen_ = select_paths(path, paths, options.object);
        for (const size_t index : chosen_) layout_.tracks.push_back(all_tracks_[index]);
    }

    const CacheLayout& layout() const override { return layout_; }

    void read(size_t frame, std::span<Point> points) const override {
        layout_.require_frame(frame, points.size());
        const fs::path& path = files_[layout_.first_frame + frame].path;
        const obj::Frame found = read_frame(path);
        const auto refuse = [&](const std::string& evidence) {
            throw Error("topology_changes",
                        fmt::format("{} does not have the mesh of {}", to_text(path),
                                    to_text(files_[layout_.first_frame].path)),
                        evidence, "Export every frame whole, without remeshing or triangulating it.");
        };
        if (found.tracks.size() != all_tracks_.size())
            refuse(fmt::format("It has {}, not {}.", counted(found.tracks.size(), "object"), all_tracks_.size()));
        std::vector<size_t> starts{0};
        for (const Track& track : found.tracks) starts.push_back(starts.back() + track.vertex_count);
        for (const size_t index : chosen_) {
            const Track &now = found.tracks[index], &first = all_tracks_[index];
            if (now.vertex_count != first.vertex_count)
                refuse(
                    fmt::format("Object {} has {} vertices, not {}.", index + 1, now.vertex_count, first.vertex_count));
            if (now.faces.sizes != first.faces.sizes || now.faces.corners != first.faces.corners)
                refuse(fmt::format("Object {} has other faces.", index + 1));
            std::copy_n(&found.points[starts[index]], now.vertex_count, points.begin());
            points = points.subspan(now.vertex_count);
        }
    }

private:
    std::vector<NumberedFile> files_;  // all of the sequence
    std::vector<Track> all_tracks_;
    std::vector<size_t> chosen_;
    CacheLayout layout_;
};

}  // namespace

std::unique_ptr<Cache> open_obj(const fs::path& path, const CacheOptions& options) {
    return std::make_unique<ObjSequence>(path, options);
}

}  // namespace supple
