#include "author/posing/initial_config.h"

#include <algorithm>
#include <cmath>

namespace supple {
namespace {

constexpr float kUsualDegrees = 30;
// Less is an exporter's rounding. For each third of kJointAttributes, then for curves.
constexpr float kStill[] = {0.1F, 0.01F, 1e-3F, 1e-3F};

// Outwards, to a number that is pleasant to edit.
float rounded(float value, float still, bool up) {
    const double steps = std::round(1 / double{still});
    return static_cast<float>((up ? std::ceil(value * steps - 0.01) : std::floor(value * steps + 0.01)) / steps) + 0.0F;
}

void add_seen(Limit limit, size_t parameter, float rest, float still, std::span<const Values> seen, float margin,
              PoseConfig& config) {
    limit.least = limit.most = rest;
    for (const Values& values : seen) {
        limit.least = std::min(limit.least, values[parameter]);
        limit.most = std::max(limit.most, values[parameter]);
    }
    const float range = limit.most - limit.least;
    if (range < still) return;
    // An end at rest is often a hard stop, as of a knee or a blend shape.
    const auto widened = [&](float end, float by) {
        return std::abs(end - rest) < still ? rest : rounded(end + by, still, by > 0 || end > rest);
    };
    limit.least = widened(limit.least, -margin * range);
    limit.most = widened(limit.most, margin * range);
    if (limit.attribute.starts_with('s')) limit.least = std::max(limit.least, still);
    config.limits.push_back(std::move(limit));
}

void add_unseen(const Posable& posable, const Joint& joint, PoseConfig& config) {
    const Scene& scene = posable.scene();
    const glm::dvec3 rest = posable.placements(posable.neutral())[joint.node].rotation_degrees;
    for (int axis = 0; axis < 3; ++axis) {
        Limit limit = {scene.rig.bones[joint.bone].name, std::string(kJointAttributes[axis]), -kUsualDegrees,
                       kUsualDegrees};
        for (const RotationLimit& stated : scene.rotation_limits) {
            if (stated.node != joint.node || stated.axis != axis) continue;
            const auto from_rest = static_cast<float>(stated.degrees - rest[axis]);
            (stated.is_most ? limit.most : limit.least) = rounded(from_rest, kStill[0], !stated.is_most);
            if (stated.is_most) limit.least = std::min(limit.least, limit.most);
            limit.most = std::max(limit.least, limit.most);
        }
        if (limit.least < limit.most) config.limits.push_back(std::move(limit));
    }
}

}  // namespace

PoseConfig initial_config(const Posable& posable, std::span<const Values> seen, float margin) {
    PoseConfig config = {"the rig's own ranges"};
    size_t parameter = 0;
    for (const Joint& joint : posable.joints()) {
        if (seen.empty() && joint.carries_skin && !joint.carries_all) add_unseen(posable, joint, config);
        for (size_t attribute = 0; attribute < kJointAttributes.size(); ++attribute, ++parameter) {
            if (joint.carries_all) continue;
            add_seen({posable.scene().rig.bones[joint.bone].name, std::string(kJointAttributes[attribute])}, parameter,
                     posable.neutral()[parameter], kStill[attribute / 3], seen, margin, config);
        }
    }
    for (; parameter < posable.first_control(); ++parameter) {
        const float rest = posable.neutral()[parameter];
        const std::string& name = posable.names()[parameter];
        if (seen.empty()) config.limits.push_back({name, "", std::min(rest, 0.0F), std::max(rest, 1.0F)});
        add_seen({name}, parameter, rest, kStill[3], seen, margin, config);
    }
    return config;
}

}  // namespace supple
