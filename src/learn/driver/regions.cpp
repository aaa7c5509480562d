#include "learn/driver/regions.h"

#include <algorithm>
#include <set>
#include <utility>

namespace supple::learn {
namespace {

constexpr float kLeastLikeness = 0.5F;
constexpr int kFadeRounds = 3;
constexpr float kFaintestWindow = 0.1F;

struct Group {
    std::vector<uint32_t> patches;
    Gains gains;
    std::set<size_t> neighbours;
};

std::vector<Group> one_group_a_patch(const Examples& examples, const Relevance& relevance) {
    std::vector<Gains> gains = relevance.explain_patches();
    std::vector<Group> groups;
    for (uint32_t patch = 0; patch < examples.patches.size(); ++patch) {
        Group& group = groups.emplace_back(Group{{patch}, std::move(gains[patch])});
        for (const uint32_t vertex : examples.patches[patch].vertices) {
            for (const uint32_t other : examples.surface.neighbours[vertex])
                group.neighbours.insert(examples.patch_of[other]);
        }
        group.neighbours.erase(patch);
    }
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
    shares = (blurred(examples.surface, shares, kFadeRounds).array() - kFaintestWindow).max(0);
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
