#include "measure/diagnosis/skin_regions.h"

#include <algorithm>
#include <map>

#include "scene/bounds.h"

namespace supple::diagnosis {

double SkinRegion::mean_of(std::span<const float> by_vertex) const {
    double sum = 0;
    for (const uint32_t vertex : vertices) sum += by_vertex[vertex];
    return sum / static_cast<double>(vertices.size());
}

SkinRegions find_skin_regions(const Rig& rig) {
    SkinRegions regions{.of_vertex = std::vector<uint32_t>(rig.rest.size())};
    for (uint32_t index = 0; index < rig.meshes.size(); ++index) {
        const Mesh& mesh = rig.meshes[index];
        std::map<uint32_t, std::vector<uint32_t>> carried;
        for (uint32_t vertex = mesh.first_vertex; vertex < mesh.first_vertex + mesh.vertex_count; ++vertex) {
            carried[std::ranges::max(influences_of(rig, vertex), {}, &Influence::weight).bone].push_back(vertex);
        }
        for (auto& [bone, vertices] : carried) {
            std::string name = rig.bones[bone].name;
            if (rig.meshes.size() > 1) name += " on " + mesh.name;
            if (carried.size() == 1 && !mesh.name.empty()) name = mesh.name;
            for (const uint32_t vertex : vertices) {
                regions.of_vertex[vertex] = static_cast<uint32_t>(regions.list.size());
            }
            regions.list.push_back({std::move(name), index, bone, std::move(vertices)});
        }
    }
    return regions;
}

std::span<const Influence> influences_of(const Rig& rig, size_t vertex) {
    const Skin& skin = rig.skin;
    return std::span(skin.influences).subspan(skin.starts[vertex], skin.starts[vertex + 1] - skin.starts[vertex]);
}

double size_of(const Rig& rig) {
    const Bounds bounds = bounds_of(rig.rest);
    return bounds.empty() || bounds.low == bounds.high ? 1 : glm::distance(bounds.low, bounds.high);
}

}  // namespace supple::diagnosis
