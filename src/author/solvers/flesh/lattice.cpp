#include "author/solvers/flesh/lattice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <map>

#include "author/solvers/flesh/solid.h"
#include "base/error.h"
#include "dataset/trails.h"
#include "scene/bounds.h"

namespace supple::flesh {
namespace {

using Place = std::array<int, 3>;

constexpr double kMostPlaces = 32e6, kMostSurfaceCells = 250e3;
// Skin weights with this much in common are of one piece of flesh.
constexpr float kSameFlesh = 0.2F;
// Skin with nothing inside still needs some stiffness.
constexpr float kLeastFill = 0.1F;

// The mesh's points, and then others so that no cell that a triangle crosses is missed.
void sample_surface(const WeldedMesh& mesh, float spacing, std::vector<Point>& points, std::vector<Weights>& weights) {
    points = mesh.points;
    weights = mesh.weights;
    for (Triangle corners : mesh.triangles) {
        const auto side = [&](int facing) {
            return glm::distance(mesh.points[corners[(facing + 1) % 3]], mesh.points[corners[(facing + 2) % 3]]);
        };
        while (side(0) > std::min(side(1), side(2))) std::rotate(corners.begin(), corners.begin() + 1, corners.end());
        const auto rows = static_cast<int>(std::ceil(std::max(side(1), side(2)) / spacing));
        for (int row = 1; row <= rows && rows > 1; ++row) {
            const float along = static_cast<float>(row) / static_cast<float>(rows);
            const auto columns = static_cast<int>(along * side(0) / spacing) + 1;
            for (int column = 0; column <= columns; ++column) {
                const float across = static_cast<float>(column) / static_cast<float>(columns);
                const Point shares(1 - along, along * (1 - across), along * across);
                points.emplace_back(0);
                weights.emplace_back();
                for (int corner = 0; corner < 3; ++corner) {
                    points.back() += shares[corner] * mesh.points[corners[corner]];
                    add_weights(mesh.weights[corners[corner]], shares[corner], weights.back());
                }
            }
        }
    }
}

class Builder {
public:
    Builder(const Rig& rig, const WeldedMesh& mesh, std::span<const Limb> limbs, float cell_size)
        : rig_(rig), limbs_(limbs), lattice_{cell_size} {
        const Bounds box = bounds_of(mesh.points);
        const glm::dvec3 counts = glm::floor((box.high - box.low) / double{cell_size} + 0.01) + 1.0;
        if (counts.x * counts.y * counts.z > kMostPlaces || mesh.area > kMostSurfaceCells * cell_size * cell_size) {
            throw Error("too_many_cells",
                        fmt::format("cells of {:.3g} mm are too many", cell_size * rig.space.metres_per_unit * 1000),
                        fmt::format("It is {:.4g} mm long.", mesh.size * rig.space.metres_per_unit * 1000),
                        "Give a larger --cell-size, or the right --units.");
        }
        origin_ = Point((box.low + box.high - counts * double{cell_size}) / 2.0);
        counts_ = glm::ivec3(counts);
    }

    Lattice build(const WeldedMesh& mesh) {
        std::vector<Point> points;
        std::vector<Weights> weights;
        sample_surface(mesh, lattice_.cell_size / 2, points, weights);
        for (size_t sample = 0; sample < points.size(); ++sample) {
            const uint32_t cell = add(points[sample], weights[sample]);
            if (sample < mesh.points.size()) embed(points[sample], cell);
        }
        const PointTree surface(points);
        for (const Point& point : points_inside(mesh, origin_, lattice_.cell_size / 2, counts_ * 2)) {
            uint32_t nearest = 0;
            surface.nearest(point, {&nearest, 1});
            const uint32_t cell = add(point, weights[nearest]);
            lattice_.cells[cell].fill += 0.125F;
        }
        for (Cell& cell : lattice_.cells) cell.fill = std::max(cell.fill, kLeastFill);
        for (Weights& sum : lattice_.cell_weights) sum = normalised(sum);
        add_nodes();
        return std::move(lattice_);
    }

private:
    Point in_cells(const Point& point) const { return (point - origin_) / lattice_.cell_size; }
    Place place_of(const Point& point) const {
        const glm::ivec3 place(glm::floor(in_cells(point)));
        return {place.x, place.y, place.z};
    }

    bool are_one_flesh(const Weights& first, const Weights& second, const Point& where) const {
        if (overlap(first, second) > kSameFlesh) return true;
        // Weights may change at once at a joint.
        const uint32_t child = std::max(main_bone(first), main_bone(second));
        return rig_.bones[child].parent == static_cast<int>(std::min(main_bone(first), main_bone(second))) &&
               glm::distance(where, limbs_[child].joint) < 1.2F * limbs_[child].radius + lattice_.cell_size;
    }

    // Returns the sample's cell.
    uint32_t add(const Point& point, const Weights& weights) {
        std::vector<uint32_t>& here = cells_at_[place_of(point)];
        auto cell = std::ranges::find_if(here, [&](uint32_t other) {
            return are_one_flesh(normalised(lattice_.cell_weights[other]), weights, point);
        });
        if (cell == here.end()) {
            cell = here.insert(cell, static_cast<uint32_t>(lattice_.cells.size()));
            lattice_.cells.emplace_back();
            lattice_.cell_weights.emplace_back();
        }
        add_weights(weights, 1, lattice_.cell_weights[*cell]);
        return *cell;
    }

    void embed(const Point& point, uint32_t cell) {
        const Point high = glm::fract(in_cells(point)), low = 1.0F - high;
        Embedding& embedding = lattice_.embeddings.emplace_back(Embedding{cell});
        for (unsigned corner = 0; corner < 8; ++corner)
            embedding.shares[corner] = ((corner & 1U) != 0 ? high : low).x * ((corner & 2U) != 0 ? high : low).y *
                                       ((corner & 4U) != 0 ? high : low).z;
    }

    struct Corner {
        uint32_t cell = 0, number = 0;
    };

    // Moves the corners that are of one flesh with the first of `corners` to a new node.
    void add_node(const Point& where, std::vector<Corner>& corners) {
        Weights sum;
        auto end = corners.begin() + 1;
        for (auto corner = corners.begin(); corner != end; ++corner) {
            const Weights& own = lattice_.cell_weights[corner->cell];
            end = std::stable_partition(end, corners.end(), [&](const Corner& other) {
                return are_one_flesh(own, lattice_.cell_weights[other.cell], where);
            });
            lattice_.cells[corner->cell].nodes[corner->number] = static_cast<uint32_t>(lattice_.nodes.size());
            add_weights(own, 1, sum);
        }
        corners.erase(corners.begin(), end);
        lattice_.nodes.push_back(where);
        lattice_.node_weights.push_back(normalised(sum));
    }

    void add_nodes() {
        std::map<Place, std::vector<Corner>> corners_at;
        for (const auto& [place, cells] : cells_at_) {
            for (const uint32_t cell : cells) {
                for (int corner = 0; corner < 8; ++corner) {
                    corners_at[{place[0] + corner % 2, place[1] + corner / 2 % 2, place[2] + corner / 4}].push_back(
                        {cell, static_cast<uint32_t>(corner)});
                }
            }
        }
        for (auto& [place, corners] : corners_at) {
            while (!corners.empty())
                add_node(origin_ + Point(place[0], place[1], place[2]) * lattice_.cell_size, corners);
        }
    }

    const Rig& rig_;
    std::span<const Limb> limbs_;
    Lattice lattice_;
    Point origin_{0};
    glm::ivec3 counts_{0};
    std::map<Place, std::vector<uint32_t>> cells_at_;
};

}  // namespace

Lattice build_lattice(const Rig& rig, const WeldedMesh& mesh, std::span<const Limb> limbs, float cell_size) {
    return Builder(rig, mesh, limbs, cell_size).build(mesh);
}

}  // namespace supple::flesh
