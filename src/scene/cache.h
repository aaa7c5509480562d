#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/faces.h"
#include "scene/frame_range.h"
#include "scene/math.h"

namespace supple {

// Over 46 hours at 60 frames a second.
constexpr size_t kMaxCacheFrames = 10'000'000;

// For a format that needs seconds, from one that has none.
constexpr double kAssumedFramesPerSecond = 24;

// Exporters round times, some to single precision.
bool same_time(double first_seconds, double second_seconds);

// One mesh of a cache.
struct Track {
    std::string path;  // such as /body/bodyShape; empty where the format has no names
    size_t vertex_count = 0;
    Faces faces;  // empty where the format has none
    // It moves, but other tracks have frames where it has no sample; there it shows its nearest.
    bool skips_frames = false;
};

struct CacheLayout {
    std::vector<Track> tracks;
    size_t frame_count = 0;
    // The file's own clock for each frame, where it has one.
    std::vector<double> seconds;
    // The file's own frame number for each frame, where it has them or they follow from its clock.
    std::vector<double> frame_numbers;
    // What turns one into the other; 0 where it is not known.
    double frames_per_second = 0;
    // How many of the file's frames were left out before these.
    size_t first_frame = 0;

    size_t vertex_count() const;
    // Numbers the frames by their seconds, unless the rate is 0.
    void set_frame_rate(double rate);
    // `frames` is as within() returns it.
    void keep_frames(FrameRange frames);
    // Such as "frame 3 (the file's frame 1004)".
    std::string describe_frame(size_t frame) const;
    // Throws std::logic_error unless the frame exists and `point_count` is that of all tracks.
    void require_frame(size_t frame, size_t point_count) const;
};

// Animated vertices, streamed from a file that may be far larger than memory.
class Cache {
public:
    virtual ~Cache() = default;

    virtual const CacheLayout& layout() const = 0;
    // Fills `points` with all tracks in order, in world space and the file's units. Safe from several threads.
    virtual void read(size_t frame, std::span<Point> points) const = 0;
};

// Takes the frames of a layout in order. The file appears at finish(), whole or not at all.
class CacheWriter {
public:
    explicit CacheWriter(CacheLayout layout);
    virtual ~CacheWriter() = default;

    const CacheLayout& layout() const { return layout_; }
    void write(std::span<const Point> points);
    void finish();

private:
    virtual void write_frame(size_t frame, std::span<const Point> points) = 0;
    virtual void commit() = 0;

    CacheLayout layout_;
    size_t written_ = 0;
};

}  // namespace supple
