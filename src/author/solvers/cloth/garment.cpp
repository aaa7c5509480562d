#include "author/solvers/cloth/garment.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "author/solvers/cloth/triangle_tree.h"
#include "base/error.h"
#include "scene/anchor.h"
#include "scene/bounds.h"

namespace supple::cloth {
namespace {

// Of a loose piece's height, and of its size.
constexpr double kPinnedTop = 0.05, kLevel = 0.01;
// Of the cloth's points.
constexpr double kWorn = 0.01, kMuchWorn = 0.15;

// The faces for whose corners `takes` is true. `points` gets the sheet's point for each of the mesh's.
template <class Takes>
Sheet sheet_of(const Rig& rig, const WeldedMesh& mesh, std::vector<uint32_t>& points, Takes takes) {
    Sheet sheet;
    points.assign(mesh.points.size(), Garment::kSkinned);
    std::span<const uint32_t> left = mesh.faces.corners;
    for (const uint32_t size : mesh.faces.sizes) {
        const std::span corners = left.first(size);
        left = left.subspan(size);
        if (size < 3 || !takes(corners)) continue;
        for (const uint32_t corner : corners) {
            if (points[corner] == Garment::kSkinned) {
                points[corner] = static_cast<uint32_t>(sheet.rest.size());
                sheet.vertices.push_back(mesh.first_vertices[corner]);
                sheet.rest.push_back(Vector(mesh.points[corner]) * rig.space.metres_per_unit);
            }
            sheet.faces.corners.push_back(points[corner]);
        }
        sheet.faces.sizes.push_back(size);
        for (uint32_t corner = 2; corner < size; ++corner) {
            const Triangle triangle = {points[corners[0]], points[corners[corner - 1]], points[corners[corner]]};
            if (glm::length(normal_of(triangle, sheet.rest)) > 1e-12) sheet.triangles.push_back(triangle);
        }
    }
    return sheet;
}

std::map<uint32_t, std::vector<uint32_t>> pieces_of(const Sheet& sheet) {
    std::vector<uint32_t> leaders(sheet.rest.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](uint32_t point) {
        while (leaders[point] != point) point = leaders[point] = leaders[leaders[point]];
        return point;
    };
    for (const auto& [a, b, c] : sheet.triangles) {
        leaders[leader(a)] = leader(c);
        leaders[leader(b)] = leader(c);
    }
    std::map<uint32_t, std::vector<uint32_t>> pieces;
    for (uint32_t point = 0; point < leaders.size(); ++point) pieces[leader(point)].push_back(point);
    return pieces;
}

std::vector<bool> border_of(const Sheet& sheet) {
    std::map<std::pair<uint32_t, uint32_t>, int> uses;
    for (const Triangle& triangle : sheet.triangles) {
        for (size_t side = 0; side < 3; ++side) ++uses[std::minmax(triangle[side], triangle[(side + 1) % 3])];
    }
    std::vector<bool> is_border(sheet.rest.size());
    for (const auto& [edge, count] : uses) {
        if (count == 1) is_border[edge.first] = is_border[edge.second] = true;
    }
    return is_border;
}

void pin_loose_pieces(const Vector& up, Garment& garment) {
    const std::vector<bool> is_border = border_of(garment.cloth);
    const auto height = [&](uint32_t point) { return glm::dot(garment.cloth.rest[point], up); };
    for (const auto& [leader, points] : pieces_of(garment.cloth)) {
        if (std::ranges::any_of(points, [&](uint32_t point) { return garment.pins[point] == 1; })) continue;
        const double top = height(std::ranges::max(points, {}, height));
        const double drop = top - height(std::ranges::min(points, {}, height));
        for (const uint32_t point : points) {
            if (drop < kLevel * garment.size ? is_border[point] : top - height(point) <= kPinnedTop * drop)
                garment.pins[point] = 1;
        }
    }
}

// Animation drives hands and chest through a skirt, which they would then carry off. So of the skeleton that wears the
// cloth, only the limbs that are nearest to it at rest collide, and the next bone down those that carry much of it.
std::vector<bool> colliding_bones(const Rig& rig, const Garment& garment) {
    const Sheet& body = garment.body;
    const TriangleTree tree(body.triangles, body.rest);
    const std::vector<TriangleTree::Box> boxes = tree.boxes(body.rest);
    std::vector<double> shares(rig.bones.size());
    for (size_t point = 0; point < garment.pins.size(); ++point) {
        const auto spot = garment.pins[point] == 1
                              ? std::nullopt
                              : tree.nearest(body.rest, boxes, garment.cloth.rest[point], HUGE_VAL);
        if (spot)
            shares[main_bone(weights_of(rig.skin, body.vertices[spot->triangle[0]]))] +=
                1 / static_cast<double>(garment.pins.size());
    }
    std::vector<size_t> roots;
    for (const Bone& bone : rig.bones) roots.push_back(bone.parent < 0 ? roots.size() : roots[bone.parent]);
    const size_t wearer = roots[std::ranges::max_element(shares) - shares.begin()];
    const auto anchor = static_cast<int>(anchor_bone(rig));
    std::vector<bool> collides;
    for (size_t bone = 0; bone < roots.size(); ++bone) {
        const int parent = rig.bones[bone].parent;
        const bool is_next = parent >= 0 && shares[parent] >= kMuchWorn && parent != anchor;
        collides.push_back(roots[bone] != wearer || shares[bone] >= kWorn || is_next);
    }
    return collides;
}

}  // namespace

Vector up_of(const Space& space) {
    Vector up(0);
    up[static_cast<int>(space.up) / 2] = static_cast<int>(space.up) % 2 == 0 ? 1 : -1;
    return up;
}

Garment find_garment(const Rig& rig, const ClothSettings& settings) {
    const WeldedMesh mesh = weld(rig);
    // A mask may name one of the vertices at a seam.
    const auto welded = [&](const std::vector<float>& mask, float if_empty) {
        std::vector<float> weights(mesh.points.size(), mask.empty() ? if_empty : 0);
        for (size_t vertex = 0; vertex < mask.size(); ++vertex)
            weights[mesh.points_of[vertex]] = std::max(weights[mesh.points_of[vertex]], mask[vertex]);
        return weights;
    };
    const std::vector<float> cloth = welded(settings.cloth, 1), pins = welded(settings.pins, 0);
    const std::vector<float> obstacle = welded(settings.obstacle, 1);
    const auto has_cloth = [&](std::span<const uint32_t> corners) {
        return std::ranges::any_of(corners, [&](uint32_t point) { return cloth[point] >= 0.5F; });
    };

    Garment garment;
    std::vector<uint32_t> points;
    garment.cloth = sheet_of(rig, mesh, points, has_cloth);
    for (const uint32_t point : mesh.points_of) garment.points_of.push_back(points[point]);
    for (const uint32_t vertex : garment.cloth.vertices) {
        const uint32_t point = mesh.points_of[vertex];
        garment.pins.push_back(cloth[point] < 0.5F || pins[point] > 0.999F ? 1 : pins[point]);
    }
    const Bounds box = bounds_of(std::vector<Point>(garment.cloth.rest.begin(), garment.cloth.rest.end()));
    garment.size = std::max({box.high.x - box.low.x, box.high.y - box.low.y, box.high.z - box.low.z});
    if (settings.pins.empty()) pin_loose_pieces(up_of(rig.space), garment);
    if (garment.cloth.triangles.empty() || std::ranges::min(garment.pins) == 1)
        throw Error("no_cloth", "none of its faces is cloth that is free to move", "",
                    "Widen --cloth, or narrow --pins.");

    std::vector<bool> collides(rig.bones.size(), true);
    const auto is_obstacle = [&](std::span<const uint32_t> corners) {
        return !has_cloth(corners) && std::ranges::any_of(corners, [&](uint32_t point) {
            return obstacle[point] >= 0.5F && collides[main_bone(mesh.weights[point])];
        });
    };
    garment.body = sheet_of(rig, mesh, points, is_obstacle);
    if (settings.obstacle.empty() && std::ranges::max(garment.pins) > 0) {
        collides = colliding_bones(rig, garment);
        garment.body = sheet_of(rig, mesh, points, is_obstacle);
    }
    return garment;
}

}  // namespace supple::cloth
