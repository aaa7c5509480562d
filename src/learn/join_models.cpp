#include "learn/join_models.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "learn/model_container.h"
#include "runtime/model.h"
#include "supple/supple.hpp"

namespace supple::learn {
namespace {

runtime::Model load(const WeightedModel& given) {
    runtime::Model model;
    const supple_status status = model.load(std::as_bytes(std::span(given.bytes)));
    if (status == SUPPLE_OK) return model;
    throw Error("model_damaged", given.name + " cannot be loaded", supple_status_text(status), "Train it again.");
}

template <class Record>
bool same(std::span<const Record> a, std::span<const Record> b) {
    return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

// Empty if one description serves both.
std::string difference(const runtime::Sections& a, const runtime::Sections& b) {
    const format::Info &ours = a.info[0], &theirs = b.info[0];
    if (ours.vertex_count != theirs.vertex_count) {
        return fmt::format("They have {} and {} vertices.", ours.vertex_count, theirs.vertex_count);
    }
    if (ours.stage != theirs.stage || ours.smoothing != theirs.smoothing) return "Their delta spaces differ.";
    if (!same(a.text, b.text) || !same(a.bones, b.bones) || !same(a.curves, b.curves)) {
        return "Their bones, their curves or the names of their meshes differ.";
    }
    if (!same(a.meshes, b.meshes)) return "Their polygons or skin weights differ.";
    if (a.binding.size() != b.binding.size() ||
        (!a.binding.empty() &&
         (a.binding[0].scale != b.binding[0].scale || !std::ranges::equal(a.binding[0].turn, b.binding[0].turn)))) {
        return "They were not bound alike. Merge them first, and bind the result.";
    }
    if (ours.steps_per_second > 0 && theirs.steps_per_second > 0 && ours.steps_per_second != theirs.steps_per_second)
        return fmt::format("They step {:g} and {:g} times a second.", ours.steps_per_second, theirs.steps_per_second);
    format::Info at_our_rate = theirs;
    at_our_rate.steps_per_second = ours.steps_per_second;
    return same(a.info, {&at_our_rate, 1}) ? "" : "Their units, axes, skinning or bases differ.";
}

// `rig` is empty for a later part.
std::string write_part(runtime::Sections part, float weight, const runtime::Sections& rig, const std::string& later) {
    std::vector<format::Patch> patches(part.patches.begin(), part.patches.end());
    for (format::Patch& patch : patches) patch.scale *= weight;
    part.patches = patches;
    part.parts = std::as_bytes(std::span(later));
    share_rig(rig, part);
    return write_container(part);
}

void check_count(size_t parts, uint32_t vertices) {
    const size_t most = std::min<size_t>(format::kMaxParts, format::kMaxPartVertices / vertices);
    if (parts <= most) return;
    throw Error("too_many_parts", fmt::format("{} parts are too many for one model", parts),
                fmt::format("A model of this rig holds at most {}.", most), "Use fewer regions or models.");
}

}  // namespace

std::string blend_models(std::span<const WeightedModel> models) {
    if (models.empty()) throw Error("no_models", "there are no models to join", "", "Give at least one.");
    if (models.size() == 1 && models[0].weight == 1) return models[0].bytes;
    const runtime::Model first = load(models[0]);
    runtime::Sections rig = first.get()->file;
    format::Info info = rig.info[0];
    rig.info = {&info, 1};
    std::string later;
    size_t count = 0;
    for (const WeightedModel& given : models) {
        const runtime::Model model = load(given);
        if (const std::string why = difference(rig, model.get()->file); !why.empty()) {
            throw Error("models_differ", fmt::format("{} and {} cannot be joined", models[0].name, given.name), why,
                        "Train both on the same rig, with the same options for its skin and the same --delta-space.");
        }
        info.steps_per_second = std::max(info.steps_per_second, model.description().steps_per_second);
        for (const supple_model* part = model.get(); part != nullptr; part = part->next_part) {
            if (count++ == 0) continue;
            later.resize(format::aligned(later.size()));
            later += write_part(part->file, given.weight, {}, "");
        }
    }
    check_count(count, first.vertex_count());
    return write_part(rig, models[0].weight, rig, later);
}

std::string join_models(std::span<const std::string> models) {
    std::vector<WeightedModel> named;
    for (const std::string& bytes : models) named.push_back({fmt::format("model {}", named.size() + 1), bytes});
    return blend_models(named);
}

}  // namespace supple::learn
