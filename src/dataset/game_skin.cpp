#include "dataset/game_skin.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace supple {
namespace {

void keep_strongest(std::vector<Influence>& influences, size_t count) {
    if (influences.size() <= count) return;
    std::ranges::stable_sort(influences, std::greater(), &Influence::weight);
    influences.resize(count);
    float sum = 0;
    for (const Influence& influence : influences) sum += influence.weight;
    for (Influence& influence : influences) influence.weight /= sum;
}

// Rounds down, then hands the missing steps to those that lost most, so that the sum stays exact.
void round_weights(std::vector<Influence>& influences, uint32_t bits) {
    const auto steps = static_cast<double>((uint64_t{1} << bits) - 1);
    const auto lost = [&](const Influence& influence) { return std::fmod(influence.weight * steps, 1.0); };
    std::ranges::stable_sort(influences, std::greater(), lost);
    double missing = steps;
    for (const Influence& influence : influences) missing -= std::floor(influence.weight * steps);
    for (Influence& influence : influences) {
        influence.weight = static_cast<float>((std::floor(influence.weight * steps) + (missing > 0 ? 1 : 0)) / steps);
        missing -= 1;
    }
    std::erase_if(influences, [](const Influence& influence) { return influence.weight == 0; });
}

}  // namespace

Skin game_skin(const Skin& skin, const RigOptions& options) {
    const size_t vertex_count = skin.starts.size() - 1;
    Skin result{.starts = {0}};
    std::vector<Influence> influences;
    for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
        influences.assign(skin.influences.begin() + skin.starts[vertex],
                          skin.influences.begin() + skin.starts[vertex + 1]);
        if (options.influences > 0) keep_strongest(influences, options.influences);
        if (options.weight_bits > 0) round_weights(influences, options.weight_bits);
        std::ranges::sort(influences, {}, &Influence::bone);
        result.influences.insert(result.influences.end(), influences.begin(), influences.end());
        result.starts.push_back(static_cast<uint32_t>(result.influences.size()));
    }
    if (options.skinning == SkinningMethod::kAsFile) result.dual_quaternion_share = skin.dual_quaternion_share;
    if (options.skinning == SkinningMethod::kDualQuaternion) result.dual_quaternion_share.assign(vertex_count, 1);
    return result;
}

}  // namespace supple
