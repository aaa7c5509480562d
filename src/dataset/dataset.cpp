#include "dataset/dataset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "scene/names.h"

namespace supple {
namespace {

// No early exit, so that it vectorises.
bool all_finite(std::span<const Point> points) {
    const auto* values = reinterpret_cast<const float*>(points.data());
    int broken = 0;
    for (size_t index = 0; index < points.size() * 3; ++index) {
        broken |= static_cast<int>(!(std::abs(values[index]) <= std::numeric_limits<float>::max()));
    }
    return broken == 0;
}

std::string describe_vertex(const Rig& rig, size_t vertex) {
    for (const Mesh& mesh : rig.meshes) {
        if (vertex - mesh.first_vertex < mesh.vertex_count) {
            return fmt::format("vertex {} of mesh {}", vertex - mesh.first_vertex, quote(mesh.name));
        }
    }
    return fmt::format("vertex {}", vertex);
}

}  // namespace

std::string describe_cache_frame(const Clip& clip, size_t cache_frame) {
    std::string text = fmt::format("frame {} of {}", cache_frame, clip.cache_name);
    const CacheLayout& layout = clip.cache->layout();
    if (cache_frame < layout.frame_numbers.size()) {
        text += fmt::format(" (its frame {:.7g})", layout.frame_numbers[cache_frame]);
    } else if (cache_frame < layout.seconds.size()) {
        text += fmt::format(" (at {:.7g} s)", layout.seconds[cache_frame]);
    }
    return text;
}

void read_cache_frame(const Rig& rig, const Clip& clip, size_t cache_frame, std::span<Point> points) {
    read_mapped(*clip.cache, clip.mapping, cache_frame, points);
    if (all_finite(points)) return;
    const auto broken = [](const Point& point) { return !all_finite({&point, 1}); };
    const auto first = static_cast<size_t>(std::find_if(points.begin(), points.end(), broken) - points.begin());
    throw Error("cache_not_finite", describe_cache_frame(clip, cache_frame) + " holds NaN or infinite positions",
                fmt::format("The first is {}; {} of {} vertices are affected.", describe_vertex(rig, first),
                            std::count_if(points.begin(), points.end(), broken), points.size()),
                "Simulate that frame again, or choose a range without it with --frames.");
}

Dataset::Dataset(Rig rig, std::vector<Clip> clips, Findings findings)
    : rig_(std::move(rig)), findings_(std::move(findings)) {
    for (Clip& clip : clips) add(std::move(clip));
}

Dataset::Dataset(Rig rig, std::vector<Pose> poses, std::shared_ptr<const Cache> cache) : rig_(std::move(rig)) {
    const CacheLayout& layout = cache->layout();
    if (layout.frame_count != poses.size() || layout.vertex_count() != rig_.rest.size()) {
        throw std::invalid_argument("The cache needs a frame for each pose and a point for each vertex");
    }
    add({.cache_name = "the cache",
         .cache = std::move(cache),
         .mapping = {.runs = {{.count = rig_.rest.size()}}},
         .poses = std::move(poses)});
}

void Dataset::add(Clip clip) {
    clip_starts_.push_back(poses_.size());
    std::move(clip.poses.begin(), clip.poses.end(), std::back_inserter(poses_));
    clip.poses = {};
    clips_.push_back(std::move(clip));
}

size_t Dataset::clip_of(size_t frame) const {
    const auto next = std::upper_bound(clip_starts_.begin(), clip_starts_.end(), frame);
    return static_cast<size_t>(next - clip_starts_.begin()) - 1;
}

void Dataset::read_truth(size_t frame, std::span<Point> points) const {
    const size_t clip = clip_of(frame);
    read_cache_frame(rig_, clips_[clip], clips_[clip].first_frame + frame - clip_starts_[clip], points);
}

std::string Dataset::describe_frame(size_t frame) const {
    const size_t clip = clip_of(frame);
    return describe_cache_frame(clips_[clip], clips_[clip].first_frame + frame - clip_starts_[clip]);
}

}  // namespace supple
