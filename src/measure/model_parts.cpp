#include "measure/model_parts.h"

#include "runtime/model.h"

namespace supple {

ModelParts model_parts(const Player& player) {
    const supple_model& model = *player.model().get();
    const std::vector<uint32_t> rig_vertices = player.rig_vertices();
    ModelParts parts{Partition(rig_vertices.size()), Partition(rig_vertices.size())};
    const uint32_t* vertex = model.patch_vertices;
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

}  // namespace supple
