#include "measure/diagnosis/enclosure.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "measure/normals.h"
#include "scene/edges.h"

namespace supple::diagnosis {
namespace {

// Of a ball's volume, for the same area. A flatter sheet has no inside, so its polygons are taken at their word.
constexpr double kLeastRoundness = 0.05;

// Vertices that are split at a seam count as one.
bool is_closed(const Rig& rig) {
    std::vector<uint32_t> order(rig.rest.size()), welded(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t vertex) {
        const Point& point = rig.rest[vertex];
        return std::tuple(point.x, point.y, point.z);
    });
    for (size_t place = 0; place < order.size(); ++place) {
        const bool repeats = place > 0 && rig.rest[order[place]] == rig.rest[order[place - 1]];
        welded[order[place]] = repeats ? welded[order[place - 1]] : order[place];
    }
    std::vector<uint64_t> forth, back;
    for_each_side(rig, [&](uint32_t from, uint32_t to) {
        forth.push_back(uint64_t{welded[from]} << 32 | welded[to]);
        back.push_back(uint64_t{welded[to]} << 32 | welded[from]);
    });
    std::ranges::sort(forth);
    std::ranges::sort(back);
    return !forth.empty() && forth == back;
}

}  // namespace

Enclosure find_enclosure(const Rig& rig) {
    const std::vector<Point> areas = vertex_areas(rig, rig.rest);
    Enclosure enclosure;
    double total = 0;
    for (const Mesh& mesh : rig.meshes) {
        glm::dvec3 centre(0), opening(0);
        double area = 0, moment = 0;
        for (uint32_t vertex = mesh.first_vertex; vertex < mesh.first_vertex + mesh.vertex_count; ++vertex) {
            const glm::dvec3 point(rig.rest[vertex]), facing(areas[vertex]);
            centre += point / static_cast<double>(mesh.vertex_count);
            opening += facing;
            area += glm::length(facing);
            moment += glm::dot(point, facing);
        }
        const double volume = (moment - glm::dot(centre, opening)) / 3;
        const double ball = area * std::sqrt(area) / 10.63;
        enclosure.outward.push_back(volume < -kLeastRoundness * ball ? -1 : 1);
        total += moment / 3 * enclosure.outward.back();
    }
    if (is_closed(rig) && total > 0) enclosure.cm3 = total * cm3_per_cubic_unit(rig);
    return enclosure;
}

double cm3_per_cubic_unit(const Rig& rig) { return std::pow(rig.space.metres_per_unit * 100, 3); }

}  // namespace supple::diagnosis
