#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "scene/rig.h"
#include "supple/supple.h"

namespace supple {

class Player;

// A collider, in the rig's units and axes. The curves NAME.x to NAME.z, and NAME.x2 to NAME.z2, move its ends.
struct Prop {
    std::string name;
    std::vector<Point> ends;  // one for a sphere, two for a capsule
    float radius = 0;
    std::string bone;  // that carries it, if any
};

// The prop's bone, or -1. Throws Error.
int find_carrier(const Rig& rig, const Prop& prop);

// Props around a rig, and the vertices that they act on: all but those that a model pins.
class Props {
public:
    // Throws Error.
    Props(std::span<const Prop> props, const Rig& rig, const Player* player);

    void push_out(const Pose& pose, std::span<Point> points) const;
    // For each vertex that is not pinned, how deep it lies in the prop that it is deepest in, or 0.
    std::vector<float> depths(const Pose& pose, std::span<const Point> points) const;

private:
    struct Placed {
        std::array<Point, 2> ends{};
        std::array<std::array<int, 3>, 2> curves{};  // -1 where the end's own coordinate holds
        float radius = 0;
        int bone = -1;
    };

    std::vector<supple_capsule> capsules(const Pose& pose) const;

    std::vector<Placed> props_;
    std::vector<uint8_t> pinned_;
};

}  // namespace supple
