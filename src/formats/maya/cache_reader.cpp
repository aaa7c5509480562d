#include <fmt/core.h>

#include <algorithm>

#include "formats/maya/chunks.h"
#include "formats/maya/description.h"
#include "formats/maya/maya.h"
#include "formats/tracks.h"
#include "scene/names.h"

namespace supple::maya {
namespace {

namespace fs = std::filesystem;

struct Place {
    int64_t ticks = 0;
    uint64_t offset = 0;  // in the one file
    fs::path path;        // or else the frame's own file
};

std::string track_path(const ChannelDescription& channel) {
    std::string path = channel.name.starts_with('|') ? channel.name : "|" + channel.name;
    std::ranges::replace(path, '|', '/');
    return path;
}

class MayaCache final : public Cache {
public:
    MayaCache(const fs::path& path, const CacheOptions& options) : description_(read_description(path)) {
        std::vector<std::string> paths;
        for (const ChannelDescription& channel : description_.channels) paths.push_back(track_path(channel));
        for (const size_t index : select_paths(description_.path, paths, options.object)) {
            channels_.push_back(description_.channels[index]);
            layout_.tracks.push_back({paths[index]});
        }
        find_places();
        check_times();
        layout_.frame_count = places_.size();
        for (const Place& place : places_)
            layout_.seconds.push_back(static_cast<double>(place.ticks) / kTicksPerSecond);
        layout_.set_frame_rate(options.frames_per_second > 0
                                   ? options.frames_per_second
                                   : kTicksPerSecond / static_cast<double>(description_.ticks_per_frame));
        layout_.keep_frames(within(options.frames, layout_.frame_count, to_text(description_.path)));

        visit(0, [&](const DataFile&, size_t track, const Vectors& vectors) {
            layout_.tracks[track].vertex_count = vectors.count;
        });
        if (layout_.vertex_count() == 0)
            throw Error("cache_empty", fmt::format("{} has no vertices", to_text(description_.path)), "",
                        "Create a geometry cache of the meshes.");
    }

    const CacheLayout& layout() const override { return layout_; }

    void read(size_t frame, std::span<Point> points) const override {
        layout_.require_frame(frame, points.size());
        visit(frame, [&](const DataFile& data, size_t track, const Vectors& vectors) {
            if (vectors.count != layout_.tracks[track].vertex_count)
                throw Error("topology_changes",
                            fmt::format("{} in {} changes its vertex count at {}", quote(channels_[track].name),
                                        to_text(data.file().path()), layout_.describe_frame(frame)),
                            fmt::format("It goes from {} to {}.", layout_.tracks[track].vertex_count, vectors.count),
                            "Cache it without remeshing; or convert a part, with --object or --frames.");
            data.read(vectors, points.first(vectors.count));
            points = points.subspan(vectors.count);
        });
    }

private:
    // Calls `use` with each track's vectors at a frame.
    template <class Use>
    void visit(size_t frame, Use use) const {
        const Place& place = places_[layout_.first_frame + frame];
        const auto own = one_file_ ? nullptr : std::make_unique<DataFile>(place.path);
        const DataFile& data = own ? *own : *one_file_;
        const Sample sample = data.sample_at(own ? data.first_sample() : place.offset);
        for (size_t track = 0; track < channels_.size(); ++track) {
            const auto found = sample.channels.find(channels_[track].name);
            if (found == sample.channels.end())
                throw damaged(data.file().path(), fmt::format("It has no {} at {}.", quote(channels_[track].name),
                                                              layout_.describe_frame(frame)));
            use(data, track, found->second);
        }
    }

    void find_places() {
        if (description_.has_file_per_frame) {
            for (FrameFile& file : frame_files(description_)) places_.push_back({file.ticks, 0, std::move(file.path)});
        } else {
            one_file_ =
                std::make_unique<DataFile>(fs::path(description_.path).replace_extension(description_.extension));
            for (uint64_t at = one_file_->first_sample(); at < one_file_->file().size();) {
                const Sample sample = one_file_->sample_at(at);
                if (!sample.ticks || (!places_.empty() && *sample.ticks <= places_.back().ticks))
                    throw damaged(one_file_->file().path(), fmt::format("At byte {}, time does not go forward.", at));
                places_.push_back({*sample.ticks, at});
                at = sample.end;
            }
        }
        // An earlier, longer or denser cache of the same name leaves its files behind.
        const ChannelDescription& clock = channels_[0];
        std::erase_if(places_, [&](const Place& place) {
            return place.ticks < clock.start || place.ticks > clock.end ||
                   (!one_file_ && clock.step > 0 && (place.ticks - clock.start) % clock.step != 0);
        });
    }

    void check_times() const {
        const ChannelDescription& clock = channels_[0];
        const std::string file = to_text(description_.path);
        for (const ChannelDescription& channel : channels_)
            if (channel.start != clock.start || channel.end != clock.end || channel.step != clock.step)
                throw Error("unsupported_format", fmt::format("the channels of {} have different frames", file),
                            fmt::format("{} and {} differ.", quote(clock.name), quote(channel.name)),
                            "Choose one with --object, or cache them together.");
        if (places_.size() > kMaxCacheFrames)
            throw Error("cache_too_large", fmt::format("{} has more than {} frames", file, kMaxCacheFrames), "",
                        "Cache a shorter range.");
        // Maya rounds times to ticks, so a step may be one longer than it says.
        int64_t due = clock.start;
        for (const Place& place : places_) {
            if (clock.step > 0 && place.ticks > due + 1) break;
            due = place.ticks + clock.step;
        }
        if (!places_.empty() && (clock.step <= 0 || due > clock.end)) return;
        throw Error("missing_frames", fmt::format("{} lacks frames that it declares", file),
                    fmt::format("The first is Maya's frame {:.8g}.",
                                static_cast<double>(due) / static_cast<double>(description_.ticks_per_frame)),
                    fmt::format("Copy all of its {} files, or create the cache again.", description_.extension));
    }

    Description description_;
    std::vector<ChannelDescription> channels_;  // for each track
    std::unique_ptr<DataFile> one_file_;
    std::vector<Place> places_;  // of all the file's frames
    CacheLayout layout_;
};

}  // namespace
}  // namespace supple::maya

namespace supple {

std::unique_ptr<Cache> open_maya_cache(const std::filesystem::path& path, const CacheOptions& options) {
    return std::make_unique<maya::MayaCache>(path, options);
}

}  // namespace supple
