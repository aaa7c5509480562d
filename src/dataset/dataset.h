#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dataset/cache_mapping.h"
#include "dataset/finding.h"
#include "scene/rig.h"

namespace supple {

// An animation and the cache of how it should look. Frame i of one pairs with frame i of the other.
struct Clip {
    std::string cache_name;  // for messages
    std::shared_ptr<const Cache> cache;
    CacheMapping mapping;
    size_t first_frame = 0;   // the cache's frame for poses[0]
    std::vector<Pose> poses;  // of the chosen frames
};

// A rig and its clips, checked and aligned; see open_dataset. The chosen frames of all clips are numbered from 0.
class Dataset {
public:
    Dataset(Rig rig, std::vector<Clip> clips, Findings findings);
    // One clip, taken as it is: the cache is in the rig's units, axes and vertex order, with a frame for each pose.
    Dataset(Rig rig, std::vector<Pose> poses, std::shared_ptr<const Cache> cache);

    const Rig& rig() const { return rig_; }
    size_t frame_count() const { return poses_.size(); }
    const std::vector<Pose>& poses() const { return poses_; }
    // The first frame of each clip.
    const std::vector<size_t>& clip_starts() const { return clip_starts_; }
    // What was noticed and repaired. None is an error.
    const Findings& findings() const { return findings_; }

    // Streams the frame's points, in the rig's units, axes and vertex order. Safe from several threads.
    // A point that is not finite is an Error.
    void read_truth(size_t frame, std::span<Point> points) const;
    // Such as "frame 0 of walk.abc (its frame 1001)".
    std::string describe_frame(size_t frame) const;

private:
    void add(Clip clip);
    size_t clip_of(size_t frame) const;

    Rig rig_;
    std::vector<Clip> clips_;  // their poses have moved to poses_
    std::vector<Pose> poses_;
    std::vector<size_t> clip_starts_;
    Findings findings_;
};

// A frame of a cache, counted from the file's first, as Dataset::describe_frame names it.
std::string describe_cache_frame(const Clip& clip, size_t cache_frame);
// As Dataset::read_truth.
void read_cache_frame(const Rig& rig, const Clip& clip, size_t cache_frame, std::span<Point> points);

}  // namespace supple
