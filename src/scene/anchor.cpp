#include "scene/anchor.h"

#include <algorithm>
#include <vector>

namespace supple {

uint32_t anchor_bone(const Rig& rig) {
    std::vector<double> carried(rig.bones.size());
    for (const Influence& influence : rig.skin.influences) carried[influence.bone] += influence.weight;
    for (size_t bone = rig.bones.size(); bone-- > 0;) {
        if (rig.bones[bone].parent >= 0) carried[rig.bones[bone].parent] += carried[bone];
    }
    // Parents come first, so this is a root. A stray weight on a bone does not stop the descent there.
    auto anchor = static_cast<int>(std::ranges::max_element(carried) - carried.begin());
    const double nearly_all = 0.99 * carried[anchor];
    for (int bone = anchor + 1; bone < std::ssize(rig.bones); ++bone) {
        if (rig.bones[bone].parent == anchor && carried[bone] >= nearly_all) anchor = bone;
    }
    return static_cast<uint32_t>(anchor);
}

}  // namespace supple
