#include "measure/model_parts.h"

#include <map>

#include "runtime/model.h"

namespace supple {
namespace {

ModelParts label(const supple_model& model, const std::vector<uint32_t>& rig_vertices) {
    ModelParts parts{Partition(rig_vertices.size()), Partition(rig_vertices.size())};
    const uint32_t* vertex = model.patch_vertices.data();
    for (uint32_t patch = 0; patch < model.file.patches.size(); ++patch) {
        for (uint32_t row = 0; row < model.file.patches[patch].product.rows; row += 3, ++vertex) {
            parts.patches[rig_vertices[*vertex]] = patch;
            parts.regions[rig_vertices[*vertex]] = model.file.patches[patch].region;
        }
    }
    for (const format::Copy& copy : model.file.copies) {
        const uint32_t split = rig_vertices[*vertex++];
        parts.patches[split] = parts.patches[rig_vertices[copy.original]];
        parts.regions[split] = parts.regions[rig_vertices[copy.original]];
    }
    return parts;
}

// Cuts `labels` along the borders of `other` too.
void refine(Partition& labels, const Partition& other) {
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> pairs;
    for (size_t vertex = 0; vertex < labels.size(); ++vertex) {
        labels[vertex] = pairs.try_emplace({labels[vertex], other[vertex]}, pairs.size()).first->second;
    }
}

}  // namespace

ModelParts model_parts(const Player& player) {
    const supple_model& model = *player.model().get();
    const std::vector<uint32_t> rig_vertices = player.rig_vertices();
    ModelParts parts = label(model, rig_vertices);
    for (const supple_model* later = model.next_part; later != nullptr; later = later->next_part) {
        const ModelParts more = label(*later, rig_vertices);
        refine(parts.patches, more.patches);
        refine(parts.regions, more.regions);
    }
    return parts;
}

size_t part_count(const runtime::Model& model) {
    size_t count = 0;
    for (const supple_model* part = model.get(); part != nullptr; part = part->next_part) ++count;
    return count;
}

}  // namespace supple
