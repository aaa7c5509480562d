#include "dataset/fingerprint.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace supple {
namespace {

// Neither is a round number, so that weights typed by an artist do not lie on a border.
constexpr float kLeastWeight = 1.37e-5F;
constexpr double kRoundingPhase = 0.381966;

uint64_t hash_pair(uint64_t first, uint64_t second) {
    const std::array<uint64_t, 2> pair = {first, second};
    return XXH64(pair.data(), sizeof pair, 0);
}

// From 0.5 to 1.5, so that weight moved from one vertex to another changes a total.
double vertex_factor(uint32_t vertex) { return 0.5 + (vertex * 2654435761U) / 4294967296.0; }

uint64_t rounded(double total) { return static_cast<uint64_t>(std::llround(total * 16 + kRoundingPhase)); }

}  // namespace

uint64_t topology_fingerprint(const Mesh& mesh) {
    uint64_t edges = 0;
    const uint32_t* corners = mesh.faces.corners.data();
    for (const uint32_t size : mesh.faces.sizes) {
        for (uint32_t corner = 0; corner < size; ++corner) {
            const auto [low, high] = std::minmax(corners[corner], corners[(corner + 1) % size]);
            edges += hash_pair(low, high);
        }
        corners += size;
    }
    return hash_pair(mesh.vertex_count, edges);
}

// Among thousands of rounded weights, noise would tip one over. So only each bone's total is rounded.
uint64_t skin_fingerprint(const Rig& rig, const Mesh& mesh) {
    std::vector<uint64_t> names;
    names.reserve(rig.bones.size());
    for (const Bone& bone : rig.bones) names.push_back(XXH64(bone.name.data(), bone.name.size(), 0));

    const Skin& skin = rig.skin;
    std::vector<double> totals(rig.bones.size());
    double dual_quaternion_total = 0;
    uint64_t hash = 0;
    for (uint32_t local = 0; local < mesh.vertex_count; ++local) {
        const size_t vertex = size_t{mesh.first_vertex} + local;
        for (uint32_t entry = skin.starts[vertex]; entry < skin.starts[vertex + 1]; ++entry) {
            const Influence& influence = skin.influences[entry];
            if (std::abs(influence.weight) < kLeastWeight) continue;
            hash += hash_pair(local, names[influence.bone]);
            totals[influence.bone] += influence.weight * vertex_factor(local);
        }
        if (!skin.dual_quaternion_share.empty()) {
            dual_quaternion_total += skin.dual_quaternion_share[vertex] * vertex_factor(local);
        }
    }
    for (size_t bone = 0; bone < totals.size(); ++bone) {
        if (totals[bone] != 0) hash += hash_pair(names[bone], rounded(totals[bone]));
    }
    // A model that stands in for the blend shapes must not be played on top of them.
    const auto is_left_out = [](const BlendShape& shape) { return shape.targets.empty(); };
    if (!rig.blend_shapes.empty() && std::ranges::all_of(rig.blend_shapes, is_left_out)) ++hash;
    return hash_pair(hash, rounded(dual_quaternion_total));
}

}  // namespace supple
