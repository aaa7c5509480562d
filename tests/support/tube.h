#pragma once

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <random>
#include <vector>

#include "scene/rig.h"
#include "scene/skinning.h"

// A character that is as symmetric as can be: a tube on the y axis, 100 cm long and centred, with three bones.
namespace supple::testing {

using Frames = std::vector<std::vector<Point>>;

constexpr uint32_t kTubeSides = 16;

inline Rig make_tube(uint32_t rings = 25) {
    Rig rig;
    for (int bone = 0; bone < 3; ++bone) {
        const glm::dvec3 joint(0, 100.0 * bone / 3 - 50, 0);
        rig.bones.push_back({"bone" + std::to_string(bone), bone - 1, glm::translate(Matrix(1), -joint)});
    }
    Mesh mesh{.name = "tube", .vertex_count = rings * kTubeSides};
    rig.skin.starts = {0};
    for (uint32_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
        const uint32_t ring = vertex / kTubeSides, side = vertex % kTubeSides;
        const float along = static_cast<float>(ring) / static_cast<float>(rings - 1);
        const float angle = glm::radians(360.0F) * static_cast<float>(side) / kTubeSides;
        rig.rest.emplace_back(8 * std::cos(angle), 100 * along - 50, -8 * std::sin(angle));
        const float place = std::clamp(3 * along - 0.5F, 0.0F, 2.0F);
        const uint32_t bone = place < 1 ? 0 : 1;
        const float share = place - static_cast<float>(bone);
        rig.skin.influences.insert(rig.skin.influences.end(), {{bone, 1 - share}, {bone + 1, share}});
        rig.skin.starts.push_back(2 * vertex + 2);
        if (ring + 1 == rings) continue;
        const uint32_t next = ring * kTubeSides + (side + 1) % kTubeSides;
        mesh.faces.sizes.push_back(4);
        mesh.faces.corners.insert(mesh.faces.corners.end(), {vertex, next, next + kTubeSides, vertex + kTubeSides});
    }
    rig.meshes = {mesh};
    return rig;
}

// Every joint bends and twists at random, by up to `degrees`.
inline std::vector<Pose> bend_tube(const Rig& rig, size_t count, uint32_t seed, double degrees = 60) {
    std::mt19937 random(seed);
    const auto centred = [&] { return 2.0 * static_cast<double>(random()) / std::mt19937::max() - 1; };
    std::vector<Pose> poses(count);
    for (Pose& pose : poses) {
        Matrix matrix(1);
        for (const Bone& bone : rig.bones) {
            const glm::dvec3 axis{centred(), centred(), centred()};
            matrix *= glm::inverse(bone.inverse_bind) *
                      glm::rotate(Matrix(1), glm::radians(degrees * centred()), axis) * bone.inverse_bind;
            pose.skinning.emplace_back(glm::mat4(matrix));
        }
    }
    return poses;
}

// Skinning, plus a bulge of up to `bulge_cm` that grows as the middle joint turns.
inline Frames bulge_tube(const Rig& rig, const std::vector<Pose>& poses, float bulge_cm = 2) {
    Frames frames;
    for (const Pose& pose : poses) {
        const float bend = std::min(glm::distance(pose.skinning[0][1], pose.skinning[1][1]), 1.0F);
        std::vector<Point>& points = frames.emplace_back();
        for (const Point& rest : rig.rest) {
            points.push_back(Point(rest.x, 0, rest.z) / 8.0F * bulge_cm * bend * std::exp(-rest.y * rest.y / 400));
        }
        deform(rig, pose, points, points);
    }
    return frames;
}

}  // namespace supple::testing
