#include "learn/driver/regions.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/parallel.h"

namespace supple::learn {
namespace {

constexpr Index kProbedShapes = 12;
// A control is ignored where it explains less than this share of the mesh's typical delta.
constexpr float kFaintestShare = 5e-3F;
constexpr float kLeastLikeness = 0.5F;
constexpr int kFadeRounds = 3;
constexpr float kFaintestWindow = 0.1F;

struct Group {
    std::vector<uint32_t> patches;
    Gains gains;
    std::set<size_t> neighbours;
};

std::vector<Group> one_group_a_patch(const Examples& examples, const Relevance& relevance) {
    const Index frames = examples.training_count();
    double mean_square = 0;
    for (const Subspace& patch : examples.patches) mean_square += patch.coefficients.topRows(frames).squaredNorm();
    mean_square /= static_cast<double>(frames) * static_cast<double>(examples.patch_of.size());

    std::vector<Group> groups(examples.patches.size());
    parallel_for(groups.size(), [&](size_t index) {
        const Subspace& patch = examples.patches[index];
        Group& group = groups[index];
        group.patches = {static_cast<uint32_t>(index)};
        std::vector<uint32_t> around = patch.vertices;
        for (const uint32_t vertex : patch.vertices) {
            for (const uint32_t other : examples.surface.neighbours[vertex]) {
                if (examples.patch_of[other] == index) continue;
                group.neighbours.insert(examples.patch_of[other]);
                around.push_back(other);
            }
        }
        const float least = static_cast<float>(mean_square) * kFaintestShare * kFaintestShare *
                            static_cast<float>(patch.vertices.size());
        const auto movement = patch.coefficients.topLeftCorner(frames, std::min(kProbedShapes, patch.basis.cols()));
        if (movement.squaredNorm() <= least * static_cast<float>(frames)) return;
        group.gains = relevance.explain(movement, relevance.controls_under(around), least);
        std::erase_if(group.gains, [&](const auto& entry) { return entry.second < least; });
    });
    return groups;
}

// From 0 to 1: how far two groups are moved by the same controls in the same proportions.
float likeness(const Gains& a, const Gains& b) {
    if (a.empty() || b.empty()) return a.empty() && b.empty() ? 1 : 0;
    const auto total = [](const Gains& gains) {
        float sum = 0;
        for (const auto& [control, gain] : gains) sum += std::sqrt(gain);
        return sum;
    };
    const float a_total = total(a);
    const float b_total = total(b);
    float shared = 0;
    for (const auto& [control, gain] : a) {
        if (const auto other = b.find(control); other != b.end()) {
            shared += std::min(std::sqrt(gain) / a_total, std::sqrt(other->second) / b_total);
        }
    }
    return shared;
}

void absorb(std::vector<Group>& groups, size_t keeper, size_t other) {
    const Group gone = std::exchange(groups[other], {});
    Group& kept = groups[keeper];
    kept.patches.insert(kept.patches.end(), gone.patches.begin(), gone.patches.end());
    for (const auto& [control, gain] : gone.gains) kept.gains[control] += gain;
    for (const size_t neighbour : gone.neighbours) {
        groups[neighbour].neighbours.erase(other);
        if (neighbour == keeper) continue;
        groups[neighbour].neighbours.insert(keeper);
        kept.neighbours.insert(neighbour);
    }
}

// Merges the most alike neighbours, again and again.
void merge_neighbours(std::vector<Group>& groups) {
    while (true) {
        float best = kLeastLikeness;
        std::optional<std::pair<size_t, size_t>> pair;
        for (size_t a = 0; a < groups.size(); ++a) {
            for (const size_t b : groups[a].neighbours) {
                const float alike = b > a ? likeness(groups[a].gains, groups[b].gains) : 0;
                if (alike > best) {
                    best = alike;
                    pair = {a, b};
                }
            }
        }
        if (!pair) return;
        absorb(groups, pair->first, pair->second);
    }
}

// Clothes, hair cards and other separate shells share no edge with the skin beneath, but can share its network.
void merge_shells(std::vector<Group>& groups) {
    for (size_t a = 0; a < groups.size(); ++a) {
        for (size_t b = a + 1; b < groups.size() && !groups[a].patches.empty(); ++b) {
            if (!groups[b].patches.empty() && likeness(groups[a].gains, groups[b].gains) > 0.8F) absorb(groups, a, b);
        }
    }
}

// The group's own vertices, blurred over a few rings of edges.
Column fade_out(const Examples& examples, const Group& group) {
    Column shares = Column::Zero(count_of(examples.patch_of));
    for (const uint32_t patch : group.patches) shares(examples.patches[patch].vertices).setOnes();
    for (int round = 0; round < kFadeRounds; ++round) {
        const Column before = shares;
        for (Index vertex = 0; vertex < shares.size(); ++vertex) {
            const std::vector<uint32_t>& around = examples.surface.neighbours[vertex];
            for (const uint32_t other : around) shares[vertex] += before[other];
            shares[vertex] /= static_cast<float>(around.size() + 1);
        }
    }
    shares = (shares.array() - kFaintestWindow).max(0);
    // Where many regions meet, all may have faded away.
    for (const uint32_t patch : group.patches) shares(examples.patches[patch].vertices).array() += 1e-3F;
    return shares;
}

}  // namespace

std::vector<Region> find_regions(const Examples& examples, const Relevance& relevance) {
    std::vector<Group> groups = one_group_a_patch(examples, relevance);
    merge_neighbours(groups);
    merge_shells(groups);
    std::erase_if(groups, [](const Group& group) { return group.patches.empty(); });

    std::vector<Region> regions;
    Column total = Column::Zero(count_of(examples.patch_of));
    for (const Group& group : groups) {
        Region& region = regions.emplace_back(Region{group.patches});
        for (const auto& [control, gain] : group.gains) region.controls.push_back(control);
        const Column shares = fade_out(examples, group);
        total += shares;
        for (uint32_t patch = 0; patch < examples.patches.size(); ++patch) {
            const Column on_patch = shares(examples.patches[patch].vertices);
            if (on_patch.maxCoeff() > 0) region.windows.push_back({patch, on_patch});
        }
    }
    for (Region& region : regions) {
        for (Window& window : region.windows)
            window.shares.array() /= total(examples.patches[window.patch].vertices).array();
    }
    return regions;
}

}  // namespace supple::learn
