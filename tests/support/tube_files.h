#pragma once

#include <filesystem>
#include <memory>

#include "dataset/alignment.h"
#include "formats/cache_file.h"
#include "formats/fbx/writer.h"
#include "scene/animation.h"
#include "support/tube.h"

namespace supple::testing {

// The tube with its joints as nodes, and a take of random poses after one at rest.
inline Scene tube_scene(size_t frame_count, uint32_t seed = 1) {
    Scene scene{.rig = make_tube(), .bone_nodes = {0, 1, 2}};
    auto seconds = std::make_shared<std::vector<double>>();
    for (size_t frame = 0; frame < frame_count; ++frame) seconds->push_back(static_cast<double>(frame) / 30);
    std::mt19937 random(seed);
    Layer layer;
    for (uint32_t bone = 0; bone < 3; ++bone) {
        scene.nodes.push_back({.name = scene.rig.bones[bone].name,
                               .parent = scene.rig.bones[bone].parent,
                               .is_joint = true,
                               .placement = {.translation = {0, bone == 0 ? -50 : 100.0 / 3, 0}}});
        Channel channel{.property = Property::kRotation, .target = bone};
        for (Keys& keys : channel.components) {
            keys = {seconds, {0}};
            while (keys.values.size() < frame_count) keys.values.push_back(static_cast<float>(random() % 81) - 40);
        }
        layer.channels.push_back(channel);
    }
    scene.mesh_nodes = {3};
    scene.nodes.push_back({.name = "tube"});
    scene.takes = {{"bend", 0, seconds->back(), {layer}}};
    return scene;
}

inline std::vector<Pose> poses_of(const Scene& scene) {
    const auto shared = std::make_shared<const Scene>(scene);
    const Animation animation(shared, shared);
    std::vector<Pose> poses(animation.frame_count());
    for (size_t frame = 0; frame < poses.size(); ++frame) poses[frame] = animation.pose_at(animation.seconds_of(frame));
    return poses;
}

constexpr Alignment kFromMetresZUp{100, {Axis::kPlusX, Axis::kPlusZ, Axis::kMinusY}};

// Stores the frames so that `alignment` brings them back.
inline void write_frames(const std::filesystem::path& file, const Frames& frames,
                         const Alignment& alignment = kFromMetresZUp) {
    const auto writer = create_cache(file, {{{"", frames[0].size()}}, frames.size()});
    for (std::vector<Point> frame : frames) {
        align(inverse(alignment), frame);
        writer->write(frame);
    }
    writer->finish();
}

inline float furthest(std::span<const Point> a, std::span<const Point> b) {
    float distance = 0;
    for (size_t index = 0; index < a.size(); ++index) {
        const float gap = glm::distance(a[index], b[index]);
        distance = std::isnan(gap) ? INFINITY : std::max(distance, gap);
    }
    return distance;
}

}  // namespace supple::testing
