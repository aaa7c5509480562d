#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scene/keys.h"
#include "scene/node.h"

namespace supple {

enum class Property : uint8_t { kTranslation, kRotation, kScale, kCurve };

// The animation of one property. A component without values keeps what it had.
struct Channel {
    Property property = Property::kTranslation;
    uint32_t target = 0;             // in Scene::nodes, or for kCurve in Scene::curves
    std::array<Keys, 3> components;  // a curve has only the first
    // With values, the rotation is a quaternion and `components` are its x, y and z. The four have the same times and
    // kind of interpolation, and replace the layers below.
    Keys w;
};

struct Layer {
    enum class Blend : uint8_t { kReplace, kMix, kAdd };

    Blend blend = Blend::kReplace;
    Keys weight{.values = {1}};
    bool composes_rotations = true;  // false: angle by angle
    bool multiplies_scales = true;   // false: they add
    std::vector<Channel> channels;
};

struct Take {
    std::string name;
    double start_seconds = 0, stop_seconds = 0;
    std::vector<Layer> layers;  // each applies on top of those before
};

// Changes the stored placements of `nodes` and the stored values of a scene's curves to those of `take` at a time.
void apply_take(const Take& take, double seconds, std::span<const Node> nodes, std::span<Placement> placements,
                std::span<double> curves);

}  // namespace supple
