#include "learn/examples/patches.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "learn/numeric/table.h"

namespace supple::learn {
namespace {

// A patch has at most this many vertices, and this much importance. Where the mesh is coarse, each vertex moves in more
// ways of its own, and smaller patches need fewer bytes in all; elsewhere they would only cost time.
constexpr size_t kMostVertices = 220;
constexpr float kMostImportance = 170;
constexpr size_t kLeastVertices = 24;
// However few its vertices, a character with many bones has limbs that move apart.
constexpr size_t kLimbPatches = 12;
constexpr Index kWeightDimensions = 13;
// Of skin weights against position.
constexpr float kWeightEmphasis = 1.5F;

// Position, then the skin weights in few dimensions: a random direction for each bone keeps their distances.
Table describe_vertices(const Rig& rig) {
    Random random(0, 0);
    const Table bones = random_table(count_of(rig.bones), kWeightDimensions, random).rowwise().normalized();
    Table features = Table::Zero(count_of(rig.rest), 3 + kWeightDimensions);
    for (Index vertex = 0; vertex < features.rows(); ++vertex) {
        for (int axis = 0; axis < 3; ++axis) features(vertex, axis) = rig.rest[vertex][axis];
        for (uint32_t i = rig.skin.starts[vertex]; i < rig.skin.starts[vertex + 1]; ++i) {
            const Influence& influence = rig.skin.influences[i];
            features.row(vertex).tail(kWeightDimensions) += influence.weight * bones.row(influence.bone);
        }
    }
    return features;
}

// Two-means, which parts fingers where a median cut would slice them. Reorders `vertices`, and returns where to cut.
size_t bisect(const Table& all_features, std::vector<uint32_t>& vertices) {
    Table features = all_features(vertices, Eigen::all);
    features.rowwise() -= features.colwise().mean();
    const float radius = features.leftCols(3).stableNorm() / std::sqrt(static_cast<float>(features.rows()));
    if (radius > 0) features.leftCols(3) /= radius * kWeightEmphasis;

    Column along = product(features, leading_eigenvectors(second_moments(features), 1).vectors);
    float cut = 0;
    for (int round = 0; round < 8; ++round) {
        const Column upper = (along.array() > cut).cast<float>();
        const float share = upper.mean();
        if (share == 0 || share == 1) break;
        const Column centre = transposed_product(features, upper) / upper.sum();
        along = product(features, centre);
        cut = centre.squaredNorm() * (1 - share / (1 - share)) / 2;
    }
    std::vector<uint32_t> order(vertices.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t row) { return along[row]; });
    for (uint32_t& row : order) row = vertices[row];
    vertices = std::move(order);
    const size_t least = std::max(vertices.size() / 8, kLeastVertices);
    return std::clamp<size_t>((along.array() <= cut).count(), least, vertices.size() - least);
}

bool is_small_enough(const std::vector<uint32_t>& vertices, const Surface& surface, size_t most_vertices) {
    float importance = 0;
    for (const uint32_t vertex : vertices) importance += surface.importance[vertex];
    return vertices.size() < 2 * kLeastVertices || (vertices.size() <= most_vertices && importance <= kMostImportance);
}

// A ragged border is a long one, and borders cost bytes to hide.
void straighten_borders(const Surface& surface, std::vector<uint32_t>& patch_of) {
    for (int round = 0; round < 3; ++round) {
        for (size_t vertex = 0; vertex < patch_of.size(); ++vertex) {
            const std::vector<uint32_t>& around = surface.neighbours[vertex];
            if (around.size() > 16) continue;
            const auto votes = [&](uint32_t patch) {
                return std::ranges::count(around, patch, [&](uint32_t other) { return patch_of[other]; });
            };
            for (const uint32_t other : around) {
                if (votes(patch_of[other]) > votes(patch_of[vertex])) patch_of[vertex] = patch_of[other];
            }
        }
    }
}

// The connected pieces of all patches, the largest first.
Patches find_pieces(const Surface& surface, const std::vector<uint32_t>& patch_of) {
    Patches pieces;
    std::vector<bool> found(patch_of.size());
    for (uint32_t start = 0; start < patch_of.size(); ++start) {
        if (found[start] || surface.is_copy(start)) continue;
        found[start] = true;
        std::vector<uint32_t>& piece = pieces.emplace_back(1, start);
        for (size_t next = 0; next < piece.size(); ++next) {
            for (const uint32_t other : surface.neighbours[piece[next]]) {
                if (found[other] || patch_of[other] != patch_of[start]) continue;
                found[other] = true;
                piece.push_back(other);
            }
        }
    }
    std::ranges::stable_sort(pieces, std::greater(), &std::vector<uint32_t>::size);
    return pieces;
}

// A cut may leave a fingertip in a patch of the elbow, which would then let each move the other. Whole shells stay.
void return_strays(const Surface& surface, std::vector<uint32_t>& patch_of, uint32_t& patch_count) {
    std::vector<bool> has_piece(patch_count);
    for (const std::vector<uint32_t>& piece : find_pieces(surface, patch_of)) {
        const uint32_t own = patch_of[piece[0]];
        if (!has_piece[own]) {
            has_piece[own] = true;
            continue;
        }
        std::map<uint32_t, size_t> touching;
        for (const uint32_t vertex : piece) {
            for (const uint32_t other : surface.neighbours[vertex]) ++touching[patch_of[other]];
        }
        touching.erase(own);
        if (touching.empty()) continue;
        const uint32_t nearest =
            std::ranges::max_element(touching, {}, [](const auto& entry) { return entry.second; })->first;
        const uint32_t patch = piece.size() < 2 * kLeastVertices ? nearest : patch_count++;
        for (const uint32_t vertex : piece) patch_of[vertex] = patch;
    }
}

}  // namespace

Patches split_into_patches(const Rig& rig, const Surface& surface) {
    const Table features = describe_vertices(rig);
    std::vector<uint32_t> patch_of(rig.rest.size());
    uint32_t patch_count = 0;
    std::vector<uint32_t> welded;
    for (uint32_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
        if (!surface.is_copy(vertex)) welded.push_back(vertex);
    }
    const size_t least_patches = std::clamp<size_t>(2 * rig.bones.size() / 3, 1, kLimbPatches);
    const size_t most_vertices = std::min(kMostVertices, welded.size() / least_patches);
    Patches pending = {welded};
    while (!pending.empty()) {
        std::vector<uint32_t> vertices = std::move(pending.back());
        pending.pop_back();
        if (is_small_enough(vertices, surface, most_vertices)) {
            for (const uint32_t vertex : vertices) patch_of[vertex] = patch_count;
            ++patch_count;
        } else {
            const auto cut = static_cast<ptrdiff_t>(bisect(features, vertices));
            pending.emplace_back(vertices.begin(), vertices.begin() + cut);
            pending.emplace_back(vertices.begin() + cut, vertices.end());
        }
    }
    straighten_borders(surface, patch_of);
    return_strays(surface, patch_of, patch_count);

    Patches patches(patch_count);
    for (const uint32_t vertex : welded) patches[patch_of[vertex]].push_back(vertex);
    std::erase_if(patches, [](const auto& vertices) { return vertices.empty(); });
    return patches;
}

}  // namespace supple::learn
