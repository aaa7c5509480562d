#include "scene/take.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "scene/transform.h"

namespace supple {
namespace {

glm::dquat sample_quaternion(const Channel& channel, double seconds) {
    const auto& [x, y, z] = channel.components;
    return glm::normalize(
        glm::dquat(value_at(channel.w, seconds), value_at(x, seconds), value_at(y, seconds), value_at(z, seconds)));
}

// Linear keys turn the shorter way, at a steady speed.
glm::dquat quaternion_at(const Channel& channel, double seconds) {
    if (channel.w.values.size() == 1 || !channel.w.segments.empty()) return sample_quaternion(channel, seconds);
    const std::vector<double>& times = *channel.w.seconds;
    const auto next = std::ranges::upper_bound(times, seconds);
    if (next == times.begin() || next == times.end()) return sample_quaternion(channel, seconds);
    const double from = *(next - 1), to = *next;
    return glm::normalize(
        glm::slerp(sample_quaternion(channel, from), sample_quaternion(channel, to), (seconds - from) / (to - from)));
}

struct LayerAtTime {
    const Layer& layer;
    double seconds;
    double weight;

    bool adds() const { return layer.blend == Layer::Blend::kAdd; }
    bool replaces() const { return layer.blend == Layer::Blend::kReplace; }

    double blend(double below, const Keys& keys) const {
        if (keys.values.empty()) return below;
        const double value = value_at(keys, seconds);
        return replaces() ? value : below + weight * (adds() ? value : value - below);
    }

    glm::dvec3 blend(glm::dvec3 below, const Channel& channel) const {
        for (int axis = 0; axis < 3; ++axis) below[axis] = blend(below[axis], channel.components[axis]);
        return below;
    }

    glm::dvec3 sample(const Channel& channel, glm::dvec3 where_missing) const {
        for (int axis = 0; axis < 3; ++axis) {
            const Keys& keys = channel.components[axis];
            if (!keys.values.empty()) where_missing[axis] = value_at(keys, seconds);
        }
        return where_missing;
    }

    glm::dvec3 blend_rotation(const glm::dvec3& below, const Channel& channel, RotationOrder order) const {
        if (!channel.w.values.empty()) return rotation_degrees(glm::mat3_cast(quaternion_at(channel, seconds)), order);
        if (replaces() || !layer.composes_rotations) return blend(below, channel);
        const glm::dquat lower = glm::quat_cast(rotation_matrix(below, order));
        const glm::dquat upper =
            glm::quat_cast(rotation_matrix(sample(channel, adds() ? glm::dvec3(0) : below), order));
        const glm::dquat result =
            adds() ? lower * glm::slerp(glm::dquat(1, 0, 0, 0), upper, weight) : glm::slerp(lower, upper, weight);
        return rotation_degrees(glm::mat3_cast(glm::normalize(result)), order);
    }

    glm::dvec3 blend_scale(glm::dvec3 below, const Channel& channel) const {
        if (replaces() || !layer.multiplies_scales) return blend(below, channel);
        const glm::dvec3 upper = sample(channel, adds() ? glm::dvec3(1) : below);
        for (int axis = 0; axis < 3; ++axis) {
            const double size =
                std::pow(std::abs(below[axis]), adds() ? 1 : 1 - weight) * std::pow(std::abs(upper[axis]), weight);
            const double signed_by = weight < 0.5 ? below[axis] : upper[axis] * (adds() ? below[axis] : 1);
            below[axis] = std::copysign(size, signed_by);
        }
        return below;
    }
};

}  // namespace

void apply_take(const Take& take, double seconds, std::span<const Node> nodes, std::span<Placement> placements,
                std::span<double> curves) {
    for (const Layer& layer : take.layers) {
        const LayerAtTime now{layer, seconds, glm::clamp(value_at(layer.weight, seconds), 0.0, 1.0)};
        for (const Channel& channel : layer.channels) {
            if (channel.property == Property::kCurve) {
                curves[channel.target] = now.blend(curves[channel.target], channel.components[0]);
                continue;
            }
            Placement& placement = placements[channel.target];
            if (channel.property == Property::kTranslation) {
                placement.translation = now.blend(placement.translation, channel);
            } else if (channel.property == Property::kRotation) {
                placement.rotation_degrees =
                    now.blend_rotation(placement.rotation_degrees, channel, nodes[channel.target].rotation_order);
            } else {
                placement.scale = now.blend_scale(placement.scale, channel);
            }
        }
    }
}

}  // namespace supple
