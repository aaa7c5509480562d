#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dataset/alignment.h"

namespace supple {

// The distinct paths that vertices take through a few frames, each frame about its own centre.
struct Trails {
    std::vector<std::vector<uint32_t>> members;  // the vertices that take each
    std::vector<std::vector<Point>> frames;      // a point for each trail

    size_t size() const { return members.size(); }
    double radius() const;
};

Trails find_trails(const std::vector<std::vector<Point>>& frames, std::span<const uint32_t> vertices);

// Finds the nearest of some points, which must outlive it.
class PointTree {
public:
    explicit PointTree(std::span<const Point> points);
    PointTree(PointTree&&) noexcept;
    ~PointTree();

    static constexpr size_t kMostNeighbours = 16;

    // Fills the start of `indices`, which is at most kMostNeighbours long, and returns that part.
    std::span<uint32_t> nearest(const Point& point, std::span<uint32_t> indices) const;
    float distance_to(const Point& point) const;

private:
    struct Index;
    std::unique_ptr<Index> index_;
};

}  // namespace supple
