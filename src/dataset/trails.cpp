#include "dataset/trails.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nanoflann.hpp>
#include <tuple>

#include "dataset/statistics.h"

namespace supple {

double Trails::radius() const {
    std::vector<double> sums;
    for (const std::vector<Point>& frame : frames) {
        double& sum = sums.emplace_back();
        for (const Point& point : frame) sum += glm::dot(glm::dvec3(point), glm::dvec3(point));
    }
    return std::sqrt(median(std::move(sums)) / static_cast<double>(size()));
}

Trails find_trails(const std::vector<std::vector<Point>>& frames, std::span<const uint32_t> vertices) {
    const auto precedes = [&](uint32_t first, uint32_t second) {
        for (const std::vector<Point>& frame : frames) {
            const Point &a = frame[first], &b = frame[second];
            if (a != b) return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
        }
        return false;
    };
    std::vector<uint32_t> sorted(vertices.begin(), vertices.end());
    std::ranges::stable_sort(sorted, precedes);
    Trails trails;
    for (size_t index = 0; index < sorted.size(); ++index) {
        if (index == 0 || precedes(sorted[index - 1], sorted[index])) trails.members.emplace_back();
        trails.members.back().push_back(sorted[index]);
    }
    for (const std::vector<Point>& frame : frames) {
        glm::dvec3 centre(0);
        for (const auto& members : trails.members) centre += frame[members[0]];
        centre /= static_cast<double>(trails.size());
        std::vector<Point>& points = trails.frames.emplace_back();
        for (const auto& members : trails.members) points.emplace_back(glm::dvec3(frame[members[0]]) - centre);
    }
    return trails;
}

struct PointTree::Index {
    struct Cloud {
        std::span<const Point> points;

        size_t kdtree_get_point_count() const { return points.size(); }
        float kdtree_get_pt(size_t index, size_t axis) const { return points[index][static_cast<int>(axis)]; }
        template <class Box>
        bool kdtree_get_bbox(Box& /*box*/) const {
            return false;
        }
    };

    explicit Index(std::span<const Point> points) : cloud{points}, tree(3, cloud) {}

    Cloud cloud;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3, uint32_t> tree;
};

PointTree::PointTree(std::span<const Point> points) : index_(std::make_unique<Index>(points)) {}
PointTree::PointTree(PointTree&&) noexcept = default;
PointTree::~PointTree() = default;

std::span<uint32_t> PointTree::nearest(const Point& point, std::span<uint32_t> indices) const {
    std::array<float, kMostNeighbours> squares{};
    return indices.first(index_->tree.knnSearch(&point.x, indices.size(), indices.data(), squares.data()));
}

float PointTree::distance_to(const Point& point) const {
    uint32_t index = 0;
    nearest(point, {&index, 1});
    return glm::distance(point, index_->cloud.points[index]);
}

}  // namespace supple
