#include "scene/animation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "scene/names.h"
#include "scene/transform.h"

namespace supple {
namespace {

constexpr double kMostFrames = 10'000'000;

const Take* find_take(const Scene& scene, const std::string& name) {
    static const Take stored;
    if (name.empty()) return scene.takes.empty() ? &stored : &scene.takes[scene.default_take];
    const auto count = std::ranges::count(scene.takes, name, &Take::name);
    if (count == 1) return &*std::ranges::find(scene.takes, name, &Take::name);
    if (count > 1)
        throw Error("ambiguous_name", fmt::format("{} has {} takes called {}", to_text(scene.file), count, quote(name)),
                    "", "Give each a name of its own.");
    std::vector<std::string> names;
    names.reserve(scene.takes.size());
    for (const Take& take : scene.takes) names.push_back(take.name);
    throw Error("no_such_take", fmt::format("{} has no take called {}", to_text(scene.file), quote(name)),
                fmt::format("It has {}.", quote_list(names)), "Name one of its takes, or none for the default.");
}

size_t count_frames(const Scene& scene, const Take& take, double frames_per_second) {
    // Exporters round the ends of a take, so a last frame may lie just outside it.
    const double frames = std::floor((take.stop_seconds - take.start_seconds) * frames_per_second + 0.05) + 1;
    if (frames_per_second > 0 && frames >= 1 && frames <= kMostFrames) return static_cast<size_t>(frames);
    throw Error("bad_frame_range",
                fmt::format("take {} of {} cannot be sampled", quote(take.name), to_text(scene.file)),
                fmt::format("It runs from {} s to {} s at {} frames a second, and a take may have 1 to {} frames.",
                            take.start_seconds, take.stop_seconds, frames_per_second, kMostFrames),
                "Check the frame rate, and the range that was exported.");
}

WorldTransform converted(const WorldTransform& world, const Matching& matching, size_t node) {
    WorldTransform result = world;
    result.matrix = matching.world_change * world.matrix * matching.local_changes[node];
    result.unscaled = glm::dmat3(matching.world_change) * world.unscaled * glm::dmat3(matching.local_changes[node]);
    return result;
}

std::vector<SkinningMatrix> skinning_matrices(const Scene& scene, std::span<const WorldTransform> worlds) {
    std::vector<SkinningMatrix> matrices;
    matrices.reserve(scene.rig.bones.size());
    for (const Bone& bone : scene.rig.bones)
        matrices.emplace_back(glm::mat4(worlds[scene.bone_nodes[matrices.size()]].matrix * bone.inverse_bind));
    return matrices;
}

bool is_finite(const SkinningMatrix& matrix) {
    const Point sum = matrix[0] + matrix[1] + matrix[2] + matrix[3];
    return std::isfinite(sum.x + sum.y + sum.z);
}

}  // namespace

Animation::Animation(std::shared_ptr<const Scene> character, std::shared_ptr<const Scene> animated,
                     const AnimationOptions& options)
    : character_(std::move(character)),
      animated_(std::move(animated)),
      take_(find_take(*animated_, options.take)),
      matching_(match_by_name(*character_, *animated_)),
      attributes_(options.attributes),
      frames_per_second_(options.frames_per_second == 0 ? animated_->frames_per_second : options.frames_per_second),
      frame_count_(count_frames(*animated_, *take_, frames_per_second_)) {}

double Animation::seconds_of(size_t frame) const {
    return take_->start_seconds + static_cast<double>(frame) / frames_per_second_;
}

Pose Animation::pose_at(double seconds) const {
    std::vector<Placement> placements = stored_placements(animated_->nodes);
    std::vector<double> curves;
    curves.reserve(animated_->curves.size());
    for (const SceneCurve& curve : animated_->curves) curves.push_back(curve.value);
    for (const Attribute& attribute : animated_->attributes) curves.push_back(attribute.value);
    apply_take(*take_, seconds, animated_->nodes, placements, curves);
    const std::vector<WorldTransform> animated = world_transforms(animated_->nodes, placements);

    const WorldTransform origin;
    std::vector<WorldTransform> worlds;
    worlds.reserve(character_->nodes.size());
    for (const Node& node : character_->nodes) {
        const int match = matching_.nodes[worlds.size()];
        worlds.push_back(match >= 0 ? converted(animated[match], matching_, worlds.size())
                                    : place(node, node.placement, node.parent < 0 ? origin : worlds[node.parent]));
    }

    const Rig& rig = character_->rig;
    Pose pose{skinning_matrices(*character_, worlds), {}};
    const auto refuse = [&](const std::string& name) {
        throw Error("pose_not_finite",
                    fmt::format("{} gives {} no finite value at {} s", to_text(animated_->file), quote(name), seconds),
                    "", "Look for huge keys or scales on it and on its parents.");
    };
    for (size_t bone = 0; bone < rig.bones.size(); ++bone)
        if (!is_finite(pose.skinning[bone])) refuse(rig.bones[bone].name);
    for (size_t curve = 0; curve < rig.curves.size(); ++curve) {
        const int match = matching_.curves[curve];
        pose.curves.push_back(match >= 0 ? static_cast<float>(curves[match]) : rig.curves[curve].rest_value);
        if (!std::isfinite(pose.curves.back())) refuse(rig.curves[curve].name);
    }
    for (const auto& [match, otherwise] : attributes_) {
        pose.curves.push_back(match >= 0 ? static_cast<float>(curves[animated_->curves.size() + match]) : otherwise);
        if (!std::isfinite(pose.curves.back())) refuse(animated_->attributes[match].name);
    }
    return pose;
}

Pose stored_pose(const Scene& scene) {
    Pose pose{skinning_matrices(scene, world_transforms(scene.nodes, stored_placements(scene.nodes))), {}};
    for (const Curve& curve : scene.rig.curves) pose.curves.push_back(curve.rest_value);
    return pose;
}

}  // namespace supple
