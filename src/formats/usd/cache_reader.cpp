#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numeric>

#include "base/text.h"
#include "formats/tracks.h"
#include "formats/usd/stage.h"
#include "formats/usd/usd.h"

namespace supple {
namespace usd {
namespace {

struct ChosenShape : Shape {
    size_t index = 0;

    bool deforms() const { return point_times.size() > 1; }

    // The time of its points at a frame. Neighbours may be unrelated poses, so OpenUSD must not blend them.
    double sample_at(double time) const {
        if (!deforms()) return time;
        const auto next = std::lower_bound(point_times.begin() + 1, point_times.end() - 1, time);
        return time - next[-1] <= *next - time ? next[-1] : *next;
    }
};

class UsdCache final : public Cache {
public:
    UsdCache(std::filesystem::path path, const CacheOptions& options)
        : path_(std::move(path)), stage_(open_stage(path_)) {
        if (stage_->paths().empty()) refuse_as_empty("It holds no Mesh or Points prim.");
        std::vector<ChosenShape> chosen;
        for (const size_t index : select_paths(path_, stage_->paths(), options.object))
            chosen.push_back({stage_->describe(index), index});
        find_frames(chosen, options);
        for (ChosenShape& shape : chosen) add_track(std::move(shape));
        if (shapes_.empty()) refuse_as_empty(fmt::format("Its meshes are empty at {}.", layout_.describe_frame(0)));
    }

    const CacheLayout& layout() const override { return layout_; }

    void read(size_t frame, std::span<Point> points) const override {
        layout_.require_frame(frame, points.size());
        for (size_t track = 0; track < shapes_.size(); ++track) {
            const ChosenShape& shape = shapes_[track];
            const std::span<Point> own = points.first(layout_.tracks[track].vertex_count);
            stage_->read_points(shape.index, shape.sample_at(time_of(frame)), own);
            transform_points(stage_->world_matrix(shape.index, time_of(frame)), own);
            points = points.subspan(own.size());
        }
    }

private:
    double time_of(size_t frame) const { return times_[layout_.first_frame + frame]; }

    void find_frames(std::span<const ChosenShape> shapes, const CacheOptions& options) {
        const Clock clock = stage_->clock();
        for (const double rate : {clock.codes_per_second, clock.frames_per_second})
            if (!(rate >= 1e-3 && rate <= 1e12))
                throw damaged(fmt::format("It has {} time codes or frames a second.", rate));
        const auto same = [&](double first, double second) {
            return same_time(first / clock.codes_per_second, second / clock.codes_per_second);
        };
        for (const ChosenShape& shape : shapes) {
            const std::vector<double>& own = shape.deforms() ? shape.point_times : shape.transform_times;
            if (own.size() < 2) continue;
            std::vector<double> merged;
            std::ranges::merge(times_, own, std::back_inserter(merged));
            merged.erase(std::unique(merged.begin(), merged.end(), same), merged.end());
            times_ = std::move(merged);
            if (times_.size() > kMaxCacheFrames)
                throw Error("cache_too_large",
                            fmt::format("{} has more than {} frames", to_text(path_), kMaxCacheFrames), "",
                            "Export a shorter range, or choose one mesh with --object.");
        }
        if (times_.empty()) times_ = {shapes[0].point_times.empty() ? clock.start : shapes[0].point_times[0]};
        for (const double time : times_) {
            if (!std::isfinite(time)) throw damaged(fmt::format("It has a sample at the time {}.", time));
            layout_.seconds.push_back(time / clock.codes_per_second);
        }
        layout_.set_frame_rate(options.frames_per_second > 0 ? options.frames_per_second : clock.frames_per_second);
        layout_.keep_frames(within(options.frames, times_.size(), to_text(path_)));
    }

    void add_track(ChosenShape shape) {
        const double first = shape.sample_at(time_of(0));
        Track track{stage_->paths()[shape.index], stage_->vertex_count(shape.index, first),
                    stage_->faces(shape.index, first)};
        if (shape.is_skinned) {
            throw Error("unsupported_format",
                        fmt::format("{} in {} is deformed by UsdSkel", printable(track.path), to_text(path_)),
                        "Its points are those of its bind pose, and Supple does not play USD skeletons.",
                        "Export it without skins and blend shapes, so that its points are baked on every frame; or "
                        "choose another mesh with --object.");
        }
        require_one_topology(shape, track);
        if (track.vertex_count == 0) return;
        const Faces& faces = track.faces;
        if (std::accumulate(faces.sizes.begin(), faces.sizes.end(), size_t{0}) != faces.corners.size() ||
            std::ranges::any_of(faces.corners, [&](uint32_t corner) { return corner >= track.vertex_count; }))
            throw damaged(fmt::format("The faces of {} do not fit its points.", printable(track.path)));
        size_.add(path_, track);
        if (shape.is_left_handed != (glm::determinant(stage_->world_matrix(shape.index, time_of(0))) < 0))
            reverse_winding(track.faces);
        track.skips_frames = shape.deforms() && shape.point_times.size() < times_.size();
        layout_.tracks.push_back(std::move(track));
        shapes_.push_back(std::move(shape));
    }

    void require_one_topology(const ChosenShape& shape, const Track& track) const {
        const bool has_changing_faces = shape.face_times.size() > 1;
        if (!shape.deforms() && !has_changing_faces) return;
        for (size_t frame = 1; frame < layout_.frame_count; ++frame) {
            const double time = shape.sample_at(time_of(frame));
            const size_t count = stage_->vertex_count(shape.index, time);
            bool differs = count != track.vertex_count;
            if (!differs && has_changing_faces) {
                const Faces faces = stage_->faces(shape.index, time);
                differs = faces.sizes != track.faces.sizes || faces.corners != track.faces.corners;
            }
            if (differs)
                throw changing_topology(path_, track.path, layout_.describe_frame(frame), track.vertex_count, count);
        }
    }

    Error damaged(const std::string& evidence) const {
        return {"cache_damaged", fmt::format("{} is damaged", to_text(path_)), evidence, "Export or copy it again."};
    }

    [[noreturn]] void refuse_as_empty(const std::string& evidence) const {
        throw Error("cache_empty", fmt::format("{} has no vertices to read", to_text(path_)), evidence,
                    "Export the deforming meshes; curves and point instancers are not read.");
    }

    std::filesystem::path path_;
    std::unique_ptr<Stage> stage_;
    std::vector<ChosenShape> shapes_;  // one for each track
    std::vector<double> times_;        // the time codes of all the file's frames
    CacheLayout layout_;
    GeometrySize size_;
};

}  // namespace
}  // namespace usd

std::unique_ptr<Cache> open_usd(const std::filesystem::path& path, const CacheOptions& options) {
    return std::make_unique<usd::UsdCache>(path, options);
}

}  // namespace supple
