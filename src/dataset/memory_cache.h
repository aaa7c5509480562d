#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "scene/cache.h"

namespace supple {

// Frames that are already in memory.
class MemoryCache final : public Cache {
public:
    // Without tracks, each frame is one unnamed track.
    explicit MemoryCache(std::vector<std::vector<Point>> frames, std::vector<Track> tracks = {})
        : frames_(std::move(frames)), layout_{.tracks = std::move(tracks), .frame_count = frames_.size()} {
        if (layout_.tracks.empty() && !frames_.empty()) layout_.tracks.push_back({.vertex_count = frames_[0].size()});
    }

    const CacheLayout& layout() const override { return layout_; }
    void read(size_t frame, std::span<Point> points) const override {
        std::copy(frames_[frame].begin(), frames_[frame].end(), points.begin());
    }

private:
    std::vector<std::vector<Point>> frames_;
    CacheLayout layout_;
};

}  // namespace supple
