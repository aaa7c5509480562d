#pragma once

#include <optional>

#include "author/solvers/cloth/garment.h"

namespace supple::cloth {

// A point on a triangle.
struct Spot {
    Triangle triangle{};
    Vector shares{0};

    Vector on(const Vectors& points) const {
        return shares.x * points[triangle[0]] + shares.y * points[triangle[1]] + shares.z * points[triangle[2]];
    }
};

// Finds the nearest spot of a surface that deforms. The tree is built once, and its boxes follow each shape.
class TriangleTree {
public:
    struct Box {
        Point low, high;
    };

    TriangleTree(std::vector<Triangle> triangles, const Vectors& rest);

    std::vector<Box> boxes(const Vectors& points) const;
    std::optional<Spot> nearest(const Vectors& points, std::span<const Box> boxes, const Vector& point,
                                double reach) const;

private:
    // Its first child follows it. A leaf has no second.
    struct Node {
        uint32_t first = 0, end = 0, second_child = 0;
    };

    void split(uint32_t first, uint32_t end, const Vectors& rest);

    std::vector<Triangle> triangles_;
    std::vector<Node> nodes_;
};

}  // namespace supple::cloth
