#pragma once

#include <functional>

#include "dataset/memory_cache.h"
#include "learn/train.h"
#include "measure/model_errors.h"
#include "support/tube.h"

// Known deformations of the tube, and how much of them a model has learned.
namespace supple::testing {

inline Progress silent;

// The delta at a rest position, in a pose.
using Truth = std::function<Point(const Pose&, const Point&)>;

inline Point bulge(const Point& rest, float centre_y, float strength) {
    return Point(rest.x, 0, rest.z) / 8.0F * strength * std::exp(-(rest.y - centre_y) * (rest.y - centre_y) / 100);
}

// The sine of a bone's turn about z, against its parent.
inline float bend(const Pose& pose, size_t parent, size_t bone) {
    return glm::dot(pose.skinning[parent][1], pose.skinning[bone][0]);
}

inline Point two_muscles(const Pose& pose, const Point& rest) {
    return bulge(rest, -17, 6 * bend(pose, 0, 1) * bend(pose, 0, 1)) + bulge(rest, 17, 3 * bend(pose, 1, 2));
}

inline Dataset dataset_of(const Rig& rig, const std::vector<Pose>& poses, const Truth& truth) {
    Frames frames;
    for (const Pose& pose : poses) {
        std::vector<Point>& points = frames.emplace_back();
        for (const Point& rest : rig.rest) points.push_back(truth(pose, rest));
        deform(rig, pose, points, points);
    }
    return {rig, poses, std::make_shared<MemoryCache>(frames)};
}

inline std::vector<Pose> rest_then_bends(const Rig& rig, size_t count) {
    std::vector<Pose> poses = bend_tube(rig, count, 1);
    poses[0] = rest_pose(rig);
    return poses;
}

inline std::vector<Point> deltas_of(const TrainedModel& model, const Rig& rig, const Pose& pose) {
    std::vector<Point> deltas(rig.rest.size());
    Player(model.bytes, "model", rig).deltas(pose, deltas);
    return deltas;
}

inline double share_left(const TrainedModel& model, const Dataset& data) {
    const SkinningAndModel errors = measure_model(data, Player(model.bytes, "model", data.rig()), silent);
    return errors.model.mean_mm / errors.skinning.mean_mm;
}

}  // namespace supple::testing
