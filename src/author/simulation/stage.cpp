#include "author/simulation/stage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "author/posing/draws.h"
#include "dataset/animation_file.h"
#include "dataset/attributes.h"
#include "scene/attribute_names.h"
#include "scene/patterns.h"

namespace supple {
namespace {

constexpr int kGustWaves = 6;
constexpr double kSlowestGustHertz = 0.04, kGustOctaves = 5;

// Puts three curves at the end, in place of any that a table has brought.
void add_triple(const std::string& name, const char* suffix, const Point& usual, Character& character) {
    std::vector<Curve>& curves = character.rig.curves;
    for (int axis = 0; axis < 3; ++axis) {
        const Curve curve = {fmt::format("{}.{}{}", name, "xyz"[axis], suffix), usual[axis]};
        const auto known = std::ranges::find(curves.end() - static_cast<ptrdiff_t>(character.attribute_count),
                                             curves.end(), curve.name, &Curve::name);
        if (known != curves.end()) {
            curves.erase(known);
            --character.attribute_count;
        }
        add_attribute(character, curve);
    }
}

bool has_wind(const Character& character, const ClipSource& clip) {
    Findings said_later;
    const std::shared_ptr<const Scene> scene = read_animation(character, clip, said_later);
    return std::ranges::any_of(scene->attributes, [&](const Attribute& attribute) {
        return matches("wind.?", attribute_curve_name(scene->nodes[attribute.node].name, attribute.name));
    });
}

}  // namespace

void set_stage(const Stage& stage, std::span<const ClipSource> clips, Character& character, ClothSettings& settings) {
    const bool is_windy = stage.wind || stage.gusts > 0 ||
                          std::ranges::any_of(clips, [&](const ClipSource& clip) { return has_wind(character, clip); });
    if (is_windy) add_triple("wind", "", stage.wind.value_or(Point(0)), character);
    for (const Prop& prop : stage.props) {
        add_triple(prop.name, "", prop.ends[0], character);
        if (prop.ends.size() > 1) add_triple(prop.name, "2", prop.ends[1], character);
    }
    const std::vector<Curve>& curves = character.rig.curves;
    const auto index = [&](const std::string& name) {
        return static_cast<uint32_t>(std::ranges::find(curves, name, &Curve::name) - curves.begin());
    };
    if (is_windy) settings.wind_curve = index("wind.x");
    for (const Prop& prop : stage.props) {
        settings.colliders.push_back({index(prop.name + ".x"), index(prop.name + (prop.ends.size() > 1 ? ".x2" : ".x")),
                                      prop.radius, find_carrier(character.rig, prop)});
    }
}

void add_gusts(const Stage& stage, uint32_t wind_curve, uint64_t clip, double frames_per_second,
               std::span<Pose> poses) {
    Draws draws(hash_of(stage.gust_seed, clip));
    for (uint32_t curve = wind_curve; curve < wind_curve + 3; ++curve) {
        for (int wave = 0; wave < kGustWaves; ++wave) {
            const double hertz = kSlowestGustHertz * std::exp2(kGustOctaves * (wave + draws.share()) / kGustWaves),
                         phase = draws.share();
            // So that the three axes together have the given speed as their root mean square.
            const double height = stage.gusts * std::sqrt(2.0 / (3 * kGustWaves));
            for (size_t frame = 0; frame < poses.size(); ++frame) {
                const double turns = hertz * static_cast<double>(frame) / frames_per_second + phase;
                poses[frame].curves[curve] += static_cast<float>(height * std::sin(2 * std::numbers::pi * turns));
            }
        }
    }
}

}  // namespace supple
