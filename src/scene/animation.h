#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scene/matching.h"
#include "scene/scene.h"

namespace supple {

struct AnimationOptions {
    std::string take;              // empty: the default take
    double frames_per_second = 0;  // 0: the file's
    // Curves to add to each pose: the animated scene's attribute, or -1 and the value.
    std::vector<std::pair<int, float>> attributes;
};

// One take of `animated` played on the rig of `character`; the two may be the same scene. A scene without takes has
// one frame, its stored pose.
class Animation {
public:
    // Throws Error.
    Animation(std::shared_ptr<const Scene> character, std::shared_ptr<const Scene> animated,
              const AnimationOptions& options = {});

    const std::string& take_name() const { return take_->name; }
    size_t frame_count() const { return frame_count_; }
    double frames_per_second() const { return frames_per_second_; }
    // On the file's own clock.
    double seconds_of(size_t frame) const;

    // In the units and axes of the rig's file. Safe from several threads. Throws Error if the pose is not finite.
    Pose pose_at(double seconds) const;

    // Joints that the animated file lacks follow their parents, and such curves stay at rest.
    const std::vector<std::string>& missing_bones() const { return matching_.missing_bones; }
    const std::vector<std::string>& missing_curves() const { return matching_.missing_curves; }

private:
    std::shared_ptr<const Scene> character_, animated_;
    const Take* take_;
    Matching matching_;
    std::vector<std::pair<int, float>> attributes_;
    double frames_per_second_ = 0;
    size_t frame_count_ = 0;
};

// The pose in which the file was saved, which need not be the bind pose.
Pose stored_pose(const Scene& scene);

}  // namespace supple
