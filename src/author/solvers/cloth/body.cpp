#include "author/solvers/cloth/body.h"

#include <algorithm>
#include <set>

#include "author/solvers/blocks.h"

namespace supple::cloth {
namespace {

// How far contacts are looked for, as shares of the cloth's size.
constexpr double kWearerReach = 0.12, kOtherReach = 0.04;
// A bone that is nearest to this share of the cloth at rest wears it.
constexpr double kWornShare = 0.01;
constexpr size_t kBlock = 256;

}  // namespace

Body::Body(const Garment& garment, double thickness)
    : garment_(&garment), thickness_(thickness), gaps_(garment.pins.size(), thickness) {
    const Sheet& body = garment.body;
    if (body.triangles.empty()) return;
    Vector centre(0);
    for (const Vector& point : body.rest) centre += point / static_cast<double>(body.rest.size());
    double volume = 0, area = 0;
    for (const Triangle& triangle : body.triangles) {
        volume += glm::dot(normal_of(triangle, body.rest), body.rest[triangle[0]] - centre) / 6;
        area += glm::length(normal_of(triangle, body.rest)) / 2;
    }
    // A mirrored export is inside out. A floor has no volume, and keeps its winding.
    if (volume < -1e-3 * area * std::sqrt(area)) outwards_ = -1;

    const auto at_rest = touches(TriangleTree(body.triangles, body.rest), body.rest,
                                 point_normals(body.triangles, body.rest), garment.cloth.rest, HUGE_VAL);
    std::multiset<uint32_t> nearest_bones;
    for (size_t point = 0; point < at_rest.size(); ++point) {
        const std::optional<Touch>& touch = at_rest[point];
        if (!touch) continue;
        gaps_[point] = std::clamp(touch->height, thickness / 4, thickness);
        nearest_bones.insert(garment.body_bones[touch->spot.triangle[0]]);
    }
    std::set<uint32_t> wearers;
    for (auto bone = nearest_bones.begin(); bone != nearest_bones.end(); bone = nearest_bones.upper_bound(*bone)) {
        if (static_cast<double>(nearest_bones.count(*bone)) >= kWornShare * static_cast<double>(nearest_bones.size()))
            wearers.insert(*bone);
    }
    std::array<std::vector<Triangle>, 2> parts;
    for (const Triangle& triangle : body.triangles)
        parts[wearers.count(garment.body_bones[triangle[0]])].push_back(triangle);
    for (std::vector<Triangle>& part : parts) trees_.emplace_back(std::move(part), body.rest);
}

std::vector<std::optional<Body::Touch>> Body::touches(const TriangleTree& tree, const Vectors& shape,
                                                      const Vectors& normals, const Vectors& cloth,
                                                      double reach) const {
    const std::vector<TriangleTree::Box> boxes = tree.boxes(shape);
    std::vector<std::optional<Touch>> found(cloth.size());
    in_blocks(cloth.size(), kBlock, [&](size_t point) {
        const std::optional<Spot> spot =
            garment_->pins[point] == 1 ? std::nullopt : tree.nearest(shape, boxes, cloth[point], reach);
        if (!spot) return;
        const Vector away = cloth[point] - spot->on(shape), smooth = outwards_ * spot->on(normals);
        const double distance = glm::length(away), along = glm::dot(away, smooth);
        if (distance > 1e-3 * thickness_ && along > 0) {
            found[point] = {*spot, away / distance, distance};
        } else if (-along >= 0.5 * distance * glm::length(smooth) - 1e-3 * thickness_ && glm::length(smooth) > 0) {
            // A point that is only beside the surface's open edge is not behind it.
            found[point] = {*spot, glm::normalize(smooth), -distance};
        }
    });
    return found;
}

std::vector<Contact> Body::contacts(const Vectors& from, const Vectors& to, const Vectors& cloth) const {
    std::vector<Contact> contacts;
    const Vectors normals = point_normals(garment_->body.triangles, from);
    for (const TriangleTree& tree : trees_) {
        const bool wears = &tree == &trees_.back();
        const auto found =
            touches(tree, from, normals, cloth, thickness_ + (wears ? kWearerReach : kOtherReach) * garment_->size);
        for (uint32_t point = 0; point < found.size(); ++point) {
            const std::optional<Touch>& touch = found[point];
            if (!touch || (!wears && touch->height < 0)) continue;
            const Vector gap = touch->normal * gaps_[point];
            contacts.push_back({point, touch->normal, touch->spot.on(from) + gap, touch->spot.on(to) + gap});
        }
    }
    return contacts;
}

}  // namespace supple::cloth
