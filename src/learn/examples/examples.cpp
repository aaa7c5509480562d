#include "learn/examples/examples.h"

#include <algorithm>

#include "dataset/deltas.h"

namespace supple::learn {
namespace {

// In thousandths of the mesh's size.
constexpr float kRestTolerance = 0.2F;

bool has_no_deltas(const Dataset& data, size_t frame, float tolerance) {
    DeltaReader reader(data);
    return std::ranges::all_of(reader.read(frame), [&](const Point& delta) { return glm::length(delta) <= tolerance; });
}

}  // namespace

Examples extract_examples(const Dataset& data, uint64_t seed, Progress& progress) {
    const Rig& rig = data.rig();
    const std::optional<size_t> rest_frame = find_rest_frame(rig, data.poses());
    Examples examples;
    examples.unit = diagonal(rig.rest) / 1000;
    examples.holdout = hold_out(data.frame_count(), rest_frame, seed);
    examples.rest_is_exact = rest_frame && has_no_deltas(data, *rest_frame, kRestTolerance * examples.unit);
    examples.surface = describe_surface(rig, data.shared_vertices());
    examples.weight_bits = data.weight_bits();
    examples.controls = find_controls(rig, data.poses(), examples.holdout);

    const Patches patches = split_into_patches(rig, examples.surface);
    examples.patches = extract_subspaces(data, patches, examples.holdout, examples.unit, progress);
    examples.patch_of.resize(rig.rest.size());
    for (uint32_t patch = 0; patch < patches.size(); ++patch) {
        for (const uint32_t vertex : patches[patch]) examples.patch_of[vertex] = patch;
    }
    return examples;
}

}  // namespace supple::learn
