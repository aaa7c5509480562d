#include "author/solvers/cloth/triangle_tree.h"

#include <algorithm>

namespace supple::cloth {
namespace {

constexpr uint32_t kLeafSize = 4;

Vector nearest_shares(const Vector& a, const Vector& b, const Vector& c, const Vector& point) {
    const Vector ab = b - a, ac = c - a, ap = point - a;
    const double bb = glm::dot(ab, ab), bc = glm::dot(ab, ac), cc = glm::dot(ac, ac), pb = glm::dot(ap, ab),
                 pc = glm::dot(ap, ac);
    const double area = bb * cc - bc * bc, of_b = cc * pb - bc * pc, of_c = bb * pc - bc * pb;
    if (of_b >= 0 && of_c >= 0 && of_b + of_c < area) return Vector(area - of_b - of_c, of_b, of_c) / area;
    const auto along = [](double share, double square) {
        return share <= 0 ? 0 : (share >= square ? 1 : share / square);
    };
    const double on_ab = along(pb, bb), on_ac = along(pc, cc), on_bc = along(pc - pb - bc + bb, bb - 2 * bc + cc);
    // The squared distance, less what all share.
    const auto cost = [&](const Vector& at) {
        return at.y * (at.y * bb + 2 * (at.z * bc - pb)) + at.z * (at.z * cc - 2 * pc);
    };
    return std::ranges::min({Vector(1 - on_ab, on_ab, 0), Vector(1 - on_ac, 0, on_ac), Vector(0, 1 - on_bc, on_bc)}, {},
                            cost);
}

inline Point lower(const Point& a, const Point& b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Point upper(const Point& a, const Point& b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

inline float squared_distance(const TriangleTree::Box& box, const Point& point) {
    const Point gap = point - lower(upper(point, box.low), box.high);
    return glm::dot(gap, gap);
}

}  // namespace

TriangleTree::TriangleTree(std::vector<Triangle> triangles, const Vectors& rest) : triangles_(std::move(triangles)) {
    if (!triangles_.empty()) split(0, static_cast<uint32_t>(triangles_.size()), rest);
}

void TriangleTree::split(uint32_t first, uint32_t end, const Vectors& rest) {
    const size_t node = nodes_.size();
    nodes_.push_back({first, end});
    if (end - first <= kLeafSize) return;
    const auto centre = [&](const Triangle& triangle) {
        return rest[triangle[0]] + rest[triangle[1]] + rest[triangle[2]];
    };
    const std::span own = std::span(triangles_).subspan(first, end - first);
    Point low = centre(own[0]), high = low;
    for (const Triangle& triangle : own) {
        low = lower(low, centre(triangle));
        high = upper(high, centre(triangle));
    }
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int along) { return high[along] - low[along]; });
    std::ranges::stable_sort(own, {}, [&](const Triangle& triangle) { return centre(triangle)[axis]; });
    split(first, (first + end) / 2, rest);
    nodes_[node].second_child = static_cast<uint32_t>(nodes_.size());
    split((first + end) / 2, end, rest);
}

std::vector<TriangleTree::Box> TriangleTree::boxes(const Vectors& points) const {
    std::vector<Box> boxes(nodes_.size());
    for (size_t index = nodes_.size(); index-- > 0;) {
        const Node& node = nodes_[index];
        if (node.second_child != 0) {
            const Box &first = boxes[index + 1], &second = boxes[node.second_child];
            boxes[index] = {lower(first.low, second.low), upper(first.high, second.high)};
            continue;
        }
        Point low(INFINITY), high(-INFINITY);
        for (uint32_t triangle = node.first; triangle < node.end; ++triangle) {
            for (const uint32_t corner : triangles_[triangle]) {
                low = lower(low, points[corner]);
                high = upper(high, points[corner]);
            }
        }
        boxes[index] = {low, high};
    }
    return boxes;
}

std::optional<Spot> TriangleTree::nearest(const Vectors& points, std::span<const Box> boxes, const Vector& point,
                                          double reach) const {
    std::optional<Spot> best;
    if (nodes_.empty()) return best;
    double least = reach * reach;
    const Point rounded(point);
    const auto entry = [&](uint32_t node) { return std::pair(squared_distance(boxes[node], rounded), node); };
    std::array<std::pair<float, uint32_t>, 40> stack{entry(0)};
    for (size_t depth = 1; depth > 0;) {
        const auto [distance, index] = stack[--depth];
        if (!(distance < least)) continue;
        const Node& node = nodes_[index];
        if (node.second_child != 0) {
            const auto first = entry(index + 1), second = entry(node.second_child);
            stack[depth++] = first.first < second.first ? second : first;
            stack[depth++] = first.first < second.first ? first : second;
            continue;
        }
        for (const Triangle& triangle : std::span(triangles_).subspan(node.first, node.end - node.first)) {
            const Spot spot = {triangle,
                               nearest_shares(points[triangle[0]], points[triangle[1]], points[triangle[2]], point)};
            const Vector gap = point - spot.on(points);
            if (glm::dot(gap, gap) >= least) continue;
            least = glm::dot(gap, gap);
            best = spot;
        }
    }
    return best;
}

}  // namespace supple::cloth
