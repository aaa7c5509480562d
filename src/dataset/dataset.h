#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dataset/cache_mapping.h"
#include "dataset/finding.h"
#include "dataset/pair.h"
#include "scene/rig.h"

namespace supple {

// An animation and the cache of how it should look, frame by frame.
struct Clip {
    std::string cache_name;  // for messages
    std::shared_ptr<const Cache> cache;
    CacheMapping mapping;
    std::vector<Moment> moments;
    std::vector<Pose> poses;  // one for each moment
    // What moves the aligned cache onto the rig: nothing, one matrix for all moments, or one for each.
    std::vector<SkinningMatrix> placements;
    double frames_per_second = 30;  // of the animation
};

// A rig and its clips, checked and aligned; see open_dataset. The chosen frames of all clips are numbered from 0.
class Dataset {
public:
    Dataset(Rig rig, std::vector<Clip> clips, Findings findings, uint32_t weight_bits = 0);
    // One clip, taken as it is: the cache is in the rig's units, axes and vertex order, with a frame for each pose.
    Dataset(Rig rig, std::vector<Pose> poses, std::shared_ptr<const Cache> cache);

    const Rig& rig() const { return rig_; }
    size_t frame_count() const { return poses_.size(); }
    const std::vector<Pose>& poses() const { return poses_; }
    // The first frame of each clip.
    const std::vector<size_t>& clip_starts() const { return clip_starts_; }
    // What was noticed and repaired. None is an error.
    const Findings& findings() const { return findings_; }

    // For each vertex, the first that has the same point of the caches: itself, unless the rig splits it at a seam.
    const std::vector<uint32_t>& shared_vertices() const { return shared_vertices_; }
    // To which the rig's skin weights were rounded; 0 if they were not.
    uint32_t weight_bits() const { return weight_bits_; }

    // Streams the frame's points, in the rig's units, axes and vertex order. Safe from several threads.
    // A mesh that the cache lacks is as skinning places it. A point that is not finite is an Error.
    void read_truth(size_t frame, std::span<Point> points) const;
    // Whether the poses have a base; all do or none.
    bool has_base() const { return !poses_.empty() && poses_[0].base; }
    const Moment& moment(size_t frame) const;
    double frames_per_second(size_t frame) const { return clips_[clip_of(frame)].frames_per_second; }
    // Such as "frame 0 of walk.abc (its frame 1001)".
    std::string describe_frame(size_t frame) const;

private:
    void add(Clip clip);
    size_t clip_of(size_t frame) const;

    Rig rig_;
    std::vector<Clip> clips_;  // their poses have moved to poses_
    std::vector<Pose> poses_;
    std::vector<size_t> clip_starts_;
    std::vector<bool> clip_covers_rig_;
    std::vector<uint32_t> shared_vertices_;
    Findings findings_;
    uint32_t weight_bits_ = 0;
};

// A frame of a cache, counted from the file's first, as Dataset::describe_frame names it.
std::string describe_cache_frame(const Clip& clip, size_t cache_frame);
// Such as `vertex 12 of mesh "body"`.
std::string describe_vertex(const Rig& rig, size_t vertex);
bool all_finite(std::span<const Point> points);

}  // namespace supple
