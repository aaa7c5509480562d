#include "author/demo/cloths.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "scene/binding.h"

namespace supple {
namespace {

// place(along, away), both from 0 to 1: along the edge by which it hangs, and away from that.
template <class Place>
UnboundMesh add_grid(Scene& scene, const std::string& name, uint32_t count, uint32_t rows, Place place) {
    UnboundMesh mesh = {static_cast<uint32_t>(scene.nodes.size())};
    scene.nodes.push_back({name});
    for (uint32_t vertex = 0; vertex < count * rows; ++vertex) {
        const uint32_t column = vertex % count, row = vertex / count;
        mesh.points.push_back(place(column / (count - 1.0), row / (rows - 1.0)));
        if (column + 1 == count || row + 1 == rows) continue;
        mesh.faces.sizes.push_back(4);
        mesh.faces.corners.insert(mesh.faces.corners.end(), {vertex, vertex + count, vertex + count + 1, vertex + 1});
    }
    return mesh;
}

}  // namespace

Scene make_flag(uint32_t count) {
    Scene scene;
    const auto place = [](double along, double away) { return glm::dvec3(150 * away, 200 + 90 * along, 0); };
    bind_meshes(scene, {add_grid(scene, "flag", count, count * 5 / 3, place)});
    return scene;
}

Scene make_hanging_sheet(uint32_t count) {
    Scene scene;
    const auto place = [](double along, double away) { return glm::dvec3(150 * along - 75, 150 - 150 * away, 0); };
    bind_meshes(scene, {add_grid(scene, "sheet", count, count, place)});
    return scene;
}

Scene make_cape(const Scene& bear, uint32_t count) {
    Scene scene;
    std::ranges::copy_if(bear.nodes, std::back_inserter(scene.nodes), [](const Node& node) { return node.is_joint; });
    // Part of a cone around the back.
    const auto place = [](double along, double away) {
        const double angle = 1.7 * (along - 0.5), radius = 17 + 14 * std::sqrt(away);
        return glm::dvec3(radius * std::sin(angle), 94 - 46 * away, 2 - radius * std::cos(angle));
    };
    UnboundMesh mesh = add_grid(scene, "cape", count, count * 5 / 4, place);
    const Matrix& unbind = std::ranges::find(bear.rig.bones, "chest", &Bone::name)->inverse_bind;
    const auto chest = std::ranges::find(scene.nodes, "chest", &Node::name) - scene.nodes.begin();
    Cluster& cluster = mesh.clusters.emplace_back(Cluster{static_cast<uint32_t>(chest), unbind, glm::inverse(unbind)});
    for (uint32_t vertex = 0; vertex < mesh.points.size(); ++vertex) cluster.vertices.push_back(vertex);
    cluster.weights.assign(mesh.points.size(), 1);
    bind_meshes(scene, {std::move(mesh)});
    return scene;
}

}  // namespace supple
