#pragma once

#include <utility>
#include <vector>

#include "scene/rig.h"

namespace supple {

// Tells whether limbs pass through each other, by a capsule inside the skin of each bone.
class LimbCollision {
public:
    explicit LimbCollision(const Rig& rig);

    bool collides(const Pose& pose) const;

private:
    struct Capsule {
        uint32_t bone = 0;
        Point from{0}, to{0};
        float radius = 0;
    };

    // Of the smaller one's radius.
    float depth(size_t first, size_t second, const Pose& pose) const;

    std::vector<Capsule> capsules_;
    std::vector<std::pair<size_t, size_t>> pairs_;  // those that are apart at rest, and not joined
};

}  // namespace supple
