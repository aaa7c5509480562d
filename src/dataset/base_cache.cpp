#include "dataset/base_cache.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace supple {
namespace {

int64_t key_of(double frame) { return std::llround(frame * 1000); }

}  // namespace

BaseCache::BaseCache(const Character& character, const ClipSource& source, Findings& findings, Progress& progress)
    : name_(to_text(source.base)) {
    ClipSource own = {source.animation, source.base, source.options, {}, source.curves};
    if (!source.options.base_object.empty()) own.options.object = source.options.base_object;
    CheckedDataset checked = check_dataset(character, {.clips = {own}, .for_training = false}, progress);
    // The others are of the rig and the animation, and have been said.
    for (Finding& finding : checked.findings) {
        if (finding.severity == Severity::kError || finding.message.find(name_) != std::string::npos)
            findings.push_back(std::move(finding));
    }
    if (!checked.data) return;
    data_ = std::make_shared<const Dataset>(std::move(*checked.data));
    for (size_t frame = 0; frame < data_->frame_count(); ++frame) frames_[key_of(data_->moment(frame).frame)] = frame;
}

bool BaseCache::attach(double frame, Pose& pose) const {
    const auto found = frames_.find(key_of(frame));
    if (found == frames_.end()) return false;
    pose.base = [data = data_, index = found->second](std::span<Point> points) { data->read_truth(index, points); };
    return true;
}

void BaseCache::attach(Clip& clip, Findings& findings) const {
    Clip kept = {clip.cache_name, clip.cache, clip.mapping};
    for (size_t i = 0; i < clip.moments.size(); ++i) {
        if (!attach(clip.moments[i].frame, clip.poses[i])) continue;
        kept.moments.push_back(clip.moments[i]);
        kept.poses.push_back(std::move(clip.poses[i]));
        if (clip.placements.size() > 1) kept.placements.push_back(clip.placements[i]);
    }
    if (clip.placements.size() == 1) kept.placements = clip.placements;
    if (const size_t lost = clip.moments.size() - kept.moments.size(); lost > 0) {
        findings.push_back(make_finding(kept.moments.empty() ? Severity::kError : Severity::kWarning,
                                        "base_frames_missing",
                                        fmt::format("{} has no sound sample for {} of {}, which are left out", name_,
                                                    counted(lost, "frame"), clip.cache_name),
                                        "", "Export both over the same frames, at the same rate."));
    }
    clip = std::move(kept);
}

}  // namespace supple
