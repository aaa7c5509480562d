#include "scene/cache.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>
#include <utility>

namespace supple {

bool same_time(double first_seconds, double second_seconds) {
    return std::abs(first_seconds - second_seconds) <= 2e-6 + 2e-7 * std::abs(first_seconds);
}

size_t CacheLayout::vertex_count() const {
    size_t count = 0;
    for (const Track& track : tracks) count += track.vertex_count;
    return count;
}

void CacheLayout::set_frame_rate(double rate) {
    frames_per_second = rate;
    frame_numbers.clear();
    if (rate == 0) return;
    for (const double time : seconds) {
        const double whole = std::round(time * rate);
        frame_numbers.push_back(same_time(time, whole / rate) ? whole : time * rate);
    }
}

void CacheLayout::keep_frames(FrameRange frames) {
    for (std::vector<double>* values : {&seconds, &frame_numbers}) {
        if (values->empty()) continue;
        const auto kept = std::span(*values).subspan(frames.first, frames.count());
        *values = std::vector(kept.begin(), kept.end());
    }
    first_frame += frames.first;
    frame_count = frames.count();
}

std::string CacheLayout::describe_frame(size_t frame) const {
    std::string text = fmt::format("frame {}", first_frame + frame);
    if (!frame_numbers.empty()) return fmt::format("{} (the file's frame {:.8g})", text, frame_numbers[frame]);
    if (!seconds.empty()) return fmt::format("{} (at {:.6g} s)", text, seconds[frame]);
    return text;
}

void CacheLayout::require_frame(size_t frame, size_t point_count) const {
    if (frame >= frame_count) throw std::logic_error("A frame is past the end of its cache");
    if (point_count != vertex_count()) throw std::logic_error("A frame does not have its cache's vertex count");
}

CacheWriter::CacheWriter(CacheLayout layout) : layout_(std::move(layout)) {}

void CacheWriter::write(std::span<const Point> points) {
    layout_.require_frame(written_, points.size());
    write_frame(written_++, points);
}

void CacheWriter::finish() {
    if (written_ != layout_.frame_count) throw std::logic_error("A cache was finished before its last frame");
    commit();
}

}  // namespace supple
