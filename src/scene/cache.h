#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/faces.h"
#include "scene/math.h"

namespace supple {

// One mesh of a cache.
struct Track {
    std::string path;  // such as /body/bodyShape; empty where the format has no names
    size_t vertex_count = 0;
    Faces faces;  // empty where the format has none
};

struct CacheLayout {
    std::vector<Track> tracks;
    size_t frame_count = 0;
    // The file's own clock for each frame, where it has one.
    std::vector<double> seconds;
    // The file's own frame number for each frame, where it has them or they follow from its clock.
    std::vector<double> frame_numbers;

    size_t vertex_count() const {
        size_t count = 0;
        for (const Track& track : tracks) count += track.vertex_count;
        return count;
    }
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
    virtual ~CacheWriter() = default;

    virtual void write(std::span<const Point> points) = 0;
    virtual void finish() = 0;
};

}  // namespace supple
