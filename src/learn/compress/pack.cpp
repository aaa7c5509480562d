#include "learn/compress/pack.h"

#include <algorithm>

#include "learn/model_writer.h"

namespace supple::learn {
namespace {

using format::LayerKind;
using format::Span;

std::vector<float> join(std::initializer_list<Column> columns) {
    std::vector<float> all;
    for (const Column& column : columns) all.insert(all.end(), column.begin(), column.end());
    return all;
}

// Levels hold one output after another.
std::span<const int8_t> weights_of(const Quantised& matrix) {
    return {matrix.levels.data(), static_cast<size_t>(matrix.levels.size())};
}

std::vector<uint32_t> regions_in_use(const ShippedModel& model) {
    std::vector<uint32_t> used;
    for (uint32_t region = 0; region < model.regions.size(); ++region) {
        const auto has_shapes = [&](const Window& window) {
            return model.patches[window.patch].shapes.levels.size() > 0;
        };
        if (model.latent_counts[region] > 0 && std::ranges::any_of(model.regions[region].windows, has_shapes))
            used.push_back(region);
    }
    return used;
}

// Returns the latents.
Span add_network(ModelWriter& writer, std::vector<Span> inputs, bool has_constant, const ShippedNetwork& network,
                 Index latent_count) {
    if (has_constant) inputs.insert(inputs.begin(), ModelWriter::kConstant);
    Span features = writer.add_copy(inputs);
    const uint32_t skipped = has_constant ? 1 : 0;
    for (const GatedLayer& layer : network.layers) {
        features.count += writer
                              .add_layer(LayerKind::kGated, {{features.first + skipped, features.count - skipped}},
                                         weights_of(layer.weights), join({layer.weights.scales, layer.biases}))
                              .count;
    }
    const Quantised weights = network.latent_weights.leading(latent_count);
    return writer.add_layer(LayerKind::kClamped, {features}, weights_of(weights),
                            join({weights.scales, network.lows.head(latent_count), network.highs.head(latent_count)}));
}

}  // namespace

std::string pack(const Rig& rig, const Examples& examples, const ShippedModel& model) {
    ModelWriter writer(rig);
    const std::vector<uint32_t> regions = regions_in_use(model);
    std::map<uint32_t, Span> controls;
    for (const uint32_t region : regions) {
        for (const uint32_t control : model.regions[region].controls) controls[control];
    }
    for (auto& [control, span] : controls)
        span = writer.add_inputs(examples.controls[control].sources, examples.controls[control].inputs);

    std::vector<std::vector<Span>> feeds(examples.patches.size());
    for (const uint32_t region : regions) {
        std::vector<Span> inputs;
        for (const uint32_t control : model.regions[region].controls) inputs.push_back(controls[control]);
        const Span latents =
            add_network(writer, inputs, !examples.rest_is_exact, model.networks[region], model.latent_counts[region]);
        for (const Window& window : model.regions[region].windows) feeds[window.patch].push_back(latents);
    }

    std::vector<uint32_t> region_of(examples.patches.size());
    for (uint32_t region = 0; region < model.regions.size(); ++region) {
        for (const uint32_t patch : model.regions[region].patches) region_of[patch] = region;
    }
    for (size_t index = 0; index < examples.patches.size(); ++index) {
        const std::vector<uint32_t>& vertices = examples.patches[index].vertices;
        if (model.patches.empty() || model.patches[index].shapes.levels.size() == 0) {
            writer.add_patch(vertices, region_of[index], {}, {}, 0);
            continue;
        }
        const ShippedPatch& patch = model.patches[index];
        const Span weights =
            writer.add_layer(LayerKind::kLinear, feeds[index], weights_of(patch.mixing), join({patch.mixing.scales}));
        writer.add_patch(vertices, region_of[index], {weights}, weights_of({patch.shapes.levels.transpose()}),
                         patch.scale * examples.unit);
    }
    return writer.finish();
}

}  // namespace supple::learn
