#pragma once

#include <filesystem>
#include <optional>

#include "dataset/base_cache.h"
#include "dataset/cache_mapping.h"
#include "dataset/character.h"
#include "measure/motion/props.h"
#include "measure/motion/rollout.h"

namespace supple {

struct BakeRequest {
    std::filesystem::path model;  // empty: the rig's own deformation
    std::vector<std::filesystem::path> rigs;
    RigOptions rig_options;
    std::filesystem::path animation;
    std::string take;              // empty: the default take
    double frames_per_second = 0;  // 0: the animation file's
    std::optional<std::string> bone_namespace;
    FrameRange frames;
    std::optional<double> seconds;  // one frame, at this time of the file's own clock, instead of `frames`
    std::filesystem::path like;     // a cache whose units, axes and vertex order to use; empty: the rig's
    std::string like_object;        // empty: all of that cache
    CacheOverrides like_overrides;
    bool cuts = false;           // a model with state plays every frame as after a cut
    std::filesystem::path base;  // a cache that stands in for skinning
    std::string base_object;
    std::filesystem::path curves;  // a CSV file that adds to the animation
    bool uses_gpu = false;
    std::vector<Prop> props;  // to push the vertices out of
};

// A character's deformed vertices in world space, computed as they are read. Throws Error.
class Bake final : public Cache {
public:
    explicit Bake(const BakeRequest& request);
    Bake(const Bake&) = delete;
    Bake& operator=(const Bake&) = delete;

    const CacheLayout& layout() const override { return layout_; }
    void read(size_t frame, std::span<Point> points) const override;
    const Findings& findings() const { return findings_; }

private:
    void choose_frames(const BakeRequest& request);
    void lay_out_like(const BakeRequest& request);
    void roll_out();
    double frame_at(double seconds) const;
    Pose pose_at(double seconds) const;
    std::vector<Pose> poses_before(double seconds) const;

    Character character_;
    Motion motion_;
    std::optional<BaseCache> base_;
    std::optional<Player> player_;
    double memory_seconds_ = 0;
    std::vector<Pose> poses_;  // of the whole animation, for physics
    std::optional<Rollout> rollout_;
    std::optional<Props> props_;
    std::optional<CacheMapping> like_;
    CacheLayout layout_;
    Findings findings_;
};

}  // namespace supple
