#include "measure/model_parts.h"

#include <numeric>

#include "runtime/model.h"

namespace supple {
namespace {

// The file does not name its networks: one is the layers that pass values to each other.
class Networks {
public:
    explicit Networks(const runtime::Sections& file) : file_(file), roots_(file.layers.size() + 1) {
        std::iota(roots_.begin(), roots_.end(), 0);
        layer_of_value_.assign(1 + file.inputs.size(), none());
        for (uint32_t layer = 0; layer < file.layers.size(); ++layer) {
            for (const uint32_t source : layers_read_by(file.layers[layer].product)) roots_[root(source)] = root(layer);
            layer_of_value_.insert(layer_of_value_.end(), format::output_count(file.layers[layer]), layer);
        }
    }

    // The network that gives a patch the most weights.
    uint32_t driving(const format::Patch& patch) {
        std::vector<uint32_t> votes(roots_.size());
        uint32_t best = none();
        for (const uint32_t layer : layers_read_by(patch.product)) {
            if (++votes[root(layer)] > votes[best]) best = root(layer);
        }
        return best;
    }

private:
    uint32_t none() const { return static_cast<uint32_t>(file_.layers.size()); }

    uint32_t root(uint32_t layer) {
        while (roots_[layer] != layer) layer = roots_[layer] = roots_[roots_[layer]];
        return layer;
    }

    // Once for each value read.
    std::vector<uint32_t> layers_read_by(const format::Product& product) const {
        std::vector<uint32_t> layers;
        for (const format::Span& span : file_.spans.subspan(product.first_span, product.span_count)) {
            for (const uint32_t layer : std::span(layer_of_value_).subspan(span.first, span.count)) {
                if (layer != none()) layers.push_back(layer);
            }
        }
        return layers;
    }

    const runtime::Sections& file_;
    std::vector<uint32_t> roots_, layer_of_value_;
};

}  // namespace

ModelParts model_parts(const Player& player) {
    const supple_model& model = *player.model().get();
    const std::vector<uint32_t> rig_vertices = player.rig_vertices();
    ModelParts parts{Partition(rig_vertices.size()), Partition(rig_vertices.size())};
    Networks networks(model.file);
    const uint32_t* vertex = model.patch_vertices;
    for (uint32_t patch = 0; patch < model.file.patches.size(); ++patch) {
        const uint32_t region = networks.driving(model.file.patches[patch]);
        for (uint32_t row = 0; row < model.file.patches[patch].product.rows; row += 3, ++vertex) {
            parts.patches[rig_vertices[*vertex]] = patch;
            parts.regions[rig_vertices[*vertex]] = region;
        }
    }
    return parts;
}

}  // namespace supple
