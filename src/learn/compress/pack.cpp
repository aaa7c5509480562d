#include "learn/compress/pack.h"

#include <algorithm>

#include "learn/model_file.h"

namespace supple::learn {
namespace {

using format::Span;

// For each region that is read at all, the most latents that a patch reads.
std::map<uint32_t, Index> latents_in_use(const ShippedModel& model) {
    std::map<uint32_t, Index> counts;
    for (const ShippedPatch& patch : model.patches) {
        for (const auto& [region, count] : patch.reads) counts[region] = std::max(counts[region], count);
    }
    return counts;
}

}  // namespace

std::string pack(const Rig& rig, const Examples& examples, const ShippedModel& model) {
    ModelWriter writer = begin_model(rig, examples);
    const std::map<uint32_t, Index> regions = latents_in_use(model);
    std::vector<uint32_t> controls;
    for (const auto& [region, latent_count] : regions)
        controls.insert(controls.end(), model.regions[region].controls.begin(), model.regions[region].controls.end());
    const InputSpans inputs = add_controls(writer, examples, controls);

    std::map<uint32_t, Span> latents;
    for (const auto& [region, latent_count] : regions) {
        latents[region] = add_network(writer, examples, spans_of(inputs, model.regions[region].controls),
                                      model.networks[region], latent_count);
    }

    std::vector<uint32_t> region_of(examples.patches.size());
    for (uint32_t region = 0; region < model.regions.size(); ++region) {
        for (const uint32_t patch : model.regions[region].patches) region_of[patch] = region;
    }
    for (size_t index = 0; index < model.patches.size(); ++index) {
        const ShippedPatch& patch = model.patches[index];
        if (patch.reads.empty()) continue;
        std::vector<Span> reads;
        for (const auto& [region, count] : patch.reads)
            reads.push_back({latents[region].first, static_cast<uint32_t>(count)});
        const Span weights = add_linear_layer(writer, reads, patch.mixing);
        writer.add_patch(examples.patches[index].vertices, region_of[index], {weights},
                         Quantised{patch.shapes.levels.transpose()}.by_output(), patch.scale * examples.unit,
                         static_cast<uint16_t>(patch.count.narrow));
    }
    return finish_model(writer, examples);
}

}  // namespace supple::learn
