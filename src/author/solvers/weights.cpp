#include "author/solvers/weights.h"

#include <algorithm>

namespace supple {

void add_weights(std::span<const Influence> weights, float factor, Weights& sum) {
    for (const auto& [bone, weight] : weights) {
        if (weight * factor == 0) continue;
        const auto known = std::ranges::find(sum, bone, &Influence::bone);
        (known != sum.end() ? *known : sum.emplace_back(Influence{bone})).weight += weight * factor;
    }
}

Weights weights_of(const Skin& skin, size_t vertex) {
    Weights weights;
    add_weights({&skin.influences[skin.starts[vertex]], skin.starts[vertex + 1] - skin.starts[vertex]}, 1, weights);
    return weights;
}

Weights normalised(Weights weights) {
    float sum = 0;
    for (const Influence& influence : weights) sum += influence.weight;
    for (Influence& influence : weights) influence.weight /= sum;
    return weights;
}

float overlap(std::span<const Influence> first, std::span<const Influence> second) {
    float sum = 0;
    for (const Influence& own : first) {
        for (const Influence& other : second) sum += own.bone == other.bone ? std::min(own.weight, other.weight) : 0;
    }
    return sum;
}

uint32_t main_bone(std::span<const Influence> weights) {
    return std::ranges::max(weights, {}, &Influence::weight).bone;
}

Rig dual_quaternion_rig(const Rig& rig, std::vector<Point> points, std::span<const Weights> weights) {
    Rig moved = {.space = rig.space, .rest = std::move(points), .bones = rig.bones, .skin = {{0}}};
    for (const Weights& own : weights) {
        moved.skin.influences.insert(moved.skin.influences.end(), own.begin(), own.end());
        moved.skin.starts.push_back(static_cast<uint32_t>(moved.skin.influences.size()));
    }
    moved.skin.dual_quaternion_share.assign(weights.size(), 1);
    return moved;
}

}  // namespace supple
