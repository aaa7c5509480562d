#pragma once

#include <functional>

#include "dataset/dataset.h"
#include "dataset/memory_cache.h"
#include "support/tube.h"

// Two tubes side by side on one root. Their tips are 20 cm apart through the air, and over 2 m along the skeleton.
namespace supple::testing {

// Bones. Each arm's first is still, and its two others bend.
constexpr size_t kLeftElbow = 2, kLeftWrist = 3, kRightElbow = 5, kRightWrist = 6;

inline Rig make_tongs() {
    const Rig tube = make_tube(13);
    Rig rig{.bones = {{"root", -1, tube.bones[0].inverse_bind}}, .skin = {.starts = {0}}, .curves = {{"flex"}}};
    for (const char* side : {"left", "right"}) {
        const Point shift(rig.meshes.empty() ? -10 : 10, 0, 0);
        const auto first = static_cast<uint32_t>(rig.bones.size());
        for (const char* joint : {"_arm", "_elbow", "_wrist"}) {
            const int place = static_cast<int>(rig.bones.size() - first);
            rig.bones.push_back({std::string(side) + joint, place == 0 ? 0 : static_cast<int>(first) + place - 1,
                                 glm::translate(tube.bones[place].inverse_bind, glm::dvec3(-shift))});
        }
        rig.meshes.push_back(
            {side, static_cast<uint32_t>(rig.rest.size()), tube.meshes[0].vertex_count, tube.meshes[0].faces});
        for (const Point& point : tube.rest) {
            rig.rest.push_back(point + shift);
            rig.skin.starts.push_back(rig.skin.starts.back() + 2);
        }
        for (const auto& [bone, weight] : tube.skin.influences) rig.skin.influences.push_back({bone + first, weight});
    }
    return rig;
}

// What each bone turns by about z, in radians, and the curve.
struct Stance {
    std::array<float, 7> turns{};
    float flex = 0;
};

inline Pose pose_of(const Rig& rig, const Stance& stance) {
    Pose pose{.curves = {stance.flex}};
    std::vector<Matrix> matrices;
    for (const Bone& bone : rig.bones) {
        const Matrix turn = glm::rotate(Matrix(1), double{stance.turns[matrices.size()]}, glm::dvec3(0, 0, 1));
        const Matrix above = bone.parent < 0 ? Matrix(1) : matrices[bone.parent];
        matrices.push_back(above * glm::inverse(bone.inverse_bind) * turn * bone.inverse_bind);
        pose.skinning.emplace_back(glm::mat4(matrices.back()));
    }
    return pose;
}

inline float centred(std::mt19937& random) { return 2 * static_cast<float>(random() % 10'001) / 10'000 - 1; }

inline std::vector<Stance> random_stances(size_t count, uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<Stance> stances(count);
    for (Stance& stance : stances) {
        for (const size_t bone : {kLeftElbow, kLeftWrist, kRightElbow, kRightWrist})
            stance.turns[bone] = 0.7F * centred(random);
        stance.flex = (1 + centred(random)) / 2;
    }
    return stances;
}

// A swelling by `cm` around one height of one arm.
inline Point swelling(const Point& rest, bool on_left, float height, float cm) {
    if ((rest.x < 0) != on_left) return Point(0);
    const Point outward = Point(rest.x + (on_left ? 10.0F : -10.0F), 0, rest.z) / 8.0F;
    return outward * cm * std::exp(-(rest.y - height) * (rest.y - height) / 200);
}

// The delta at a rest position, in one frame.
using Flesh = std::function<Point(const Stance&, const Point&, size_t frame)>;

inline Dataset tongs_clip(const std::vector<Stance>& stances, const Flesh& flesh) {
    const Rig rig = make_tongs();
    std::vector<Pose> poses;
    Frames frames;
    for (const Stance& stance : stances) {
        std::vector<Point>& points = frames.emplace_back();
        for (const Point& rest : rig.rest) points.push_back(flesh(stance, rest, poses.size()));
        deform(rig, poses.emplace_back(pose_of(rig, stance)), points, points);
    }
    return {rig, poses, std::make_shared<MemoryCache>(frames)};
}

}  // namespace supple::testing
