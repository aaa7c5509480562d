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

// For each region that is read at all, the most latents that a patch reads.
std::map<uint32_t, Index> latents_in_use(const ShippedModel& model) {
    std::map<uint32_t, Index> counts;
    for (const ShippedPatch& patch : model.patches) {
        for (const auto& [region, count] : patch.reads) counts[region] = std::max(counts[region], count);
    }
    return counts;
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
    const std::map<uint32_t, Index> regions = latents_in_use(model);
    std::map<uint32_t, Span> controls;
    for (const auto& [region, latent_count] : regions) {
        for (const uint32_t control : model.regions[region].controls) controls[control];
    }
    for (auto& [control, span] : controls)
        span = writer.add_inputs(examples.controls[control].sources, examples.controls[control].inputs);

    std::map<uint32_t, Span> latents;
    for (const auto& [region, latent_count] : regions) {
        std::vector<Span> inputs;
        for (const uint32_t control : model.regions[region].controls) inputs.push_back(controls[control]);
        latents[region] = add_network(writer, inputs, !examples.rest_is_exact, model.networks[region], latent_count);
    }

    std::vector<uint32_t> region_of(examples.patches.size());
    for (uint32_t region = 0; region < model.regions.size(); ++region) {
        for (const uint32_t patch : model.regions[region].patches) region_of[patch] = region;
    }
    for (size_t index = 0; index < examples.patches.size(); ++index) {
        const std::vector<uint32_t>& vertices = examples.patches[index].vertices;
        if (model.patches.empty() || model.patches[index].reads.empty()) {
            writer.add_patch(vertices, region_of[index], {}, {}, 0);
            continue;
        }
        const ShippedPatch& patch = model.patches[index];
        std::vector<Span> reads;
        for (const auto& [region, count] : patch.reads)
            reads.push_back({latents[region].first, static_cast<uint32_t>(count)});
        const Span weights =
            writer.add_layer(LayerKind::kLinear, reads, weights_of(patch.mixing), join({patch.mixing.scales}));
        writer.add_patch(vertices, region_of[index], {weights}, weights_of({patch.shapes.levels.transpose()}),
                         patch.scale * examples.unit);
    }
    for (uint32_t vertex = 0; vertex < examples.surface.originals.size(); ++vertex) {
        if (examples.surface.is_copy(vertex)) writer.add_copied_vertex(vertex, examples.surface.originals[vertex]);
    }
    writer.set_weight_bits(examples.weight_bits);
    return writer.finish();
}

}  // namespace supple::learn
