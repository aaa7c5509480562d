#pragma once

#include "support/tube.h"

// The tube as a reed: its foot is carried about, and its tip lags behind on a spring.
namespace supple::testing {

// At 30 frames a second. Its upper joint bends too.
inline std::vector<Pose> carry_tube(const Rig& rig, size_t count, uint32_t seed) {
    std::mt19937 random(seed);
    std::array<glm::dvec3, 6> phases{};
    for (glm::dvec3& phase : phases) phase = glm::dvec3{random() % 628, random() % 628, random() % 628} / 100.0;
    std::vector<Pose> poses;
    for (size_t frame = 0; frame < count; ++frame) {
        glm::dvec3 sway(0);
        for (size_t wave = 0; wave < phases.size(); ++wave) {
            const glm::dvec3 pace = glm::dvec3(0.047, 0.053, 0.031) * std::pow(1.43, wave);
            sway += glm::sin(pace * static_cast<double>(frame) + phases[wave]) / std::pow(1.43, wave);
        }
        const Matrix root = glm::translate(Matrix(1), {20 * sway.x, 0, 20 * sway.y}),
                     &unbind = rig.bones[2].inverse_bind;
        const Matrix tip = root * glm::inverse(unbind) * glm::rotate(Matrix(1), 0.3 * sway.z, {0, 0, 1}) * unbind;
        poses.push_back({{glm::mat4(root), glm::mat4(root), glm::mat4(tip)}});
    }
    return poses;
}

// The lowest quarter is pinned.
inline Frames swing_tube(const Rig& rig, const std::vector<Pose>& poses, float bulge_cm = 0) {
    Frames frames;
    Point lag(0), speed(0), last_move(0);
    for (size_t frame = 0; frame < poses.size(); ++frame) {
        const Point move = poses[frame].skinning[0][3] - poses[frame > 0 ? frame - 1 : 0].skinning[0][3];
        lag += speed = 0.9F * speed - 0.12F * lag - (move - last_move);
        last_move = move;
        const float bend = glm::dot(poses[frame].skinning[1][1], poses[frame].skinning[2][0]);
        std::vector<Point>& points = frames.emplace_back();
        for (const Point& rest : rig.rest) {
            const float height = std::max(rest.y + 25, 0.0F) / 75;
            points.push_back(lag * height * height + Point(rest.x, 0, rest.z) / 8.0F * bulge_cm * bend * bend * height);
        }
        deform(rig, poses[frame], points, points);
    }
    return frames;
}

}  // namespace supple::testing
