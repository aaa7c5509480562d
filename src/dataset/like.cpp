#include "dataset/like.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "dataset/pairing.h"
#include "scene/skinning.h"

namespace supple {
namespace {

struct Attempt {
    CacheMapping mapping;
    Findings findings;

    bool reaches(Severity severity) const {
        return std::any_of(findings.begin(), findings.end(), [&](const Finding& f) { return f.severity >= severity; });
    }
};

Attempt attempt(const Rig& rig, const Cache& cache, std::vector<Pose> poses, const PairNames& names) {
    const std::shared_ptr<const Cache> borrowed(std::shared_ptr<void>(), &cache);
    Clip clip{.cache_name = names.cache, .cache = borrowed, .poses = std::move(poses)};
    Findings findings;
    pair_clip(rig, clip, names, findings);
    return {std::move(clip.mapping), std::move(findings)};
}

}  // namespace

CacheMapping map_like(const Character& character, const Motion& motion, const Cache& cache,
                      const std::filesystem::path& cache_file, Findings& findings) {
    const Rig& rig = character.rig;
    const PairNames names{character.name, to_text(motion.file()), to_text(cache_file)};
    std::vector<Pose> poses(std::min(motion.frame_count(), cache.layout().frame_count));
    parallel_for(poses.size(), [&](size_t frame) { poses[frame] = motion.pose_of(frame); });

    Attempt best = attempt(rig, cache, std::move(poses), names);
    // A bake takes only units, axes and order from the cache, and these faults leave them certain.
    for (Finding& finding : best.findings) {
        if (finding.code == "cache_offset" || finding.code == "root_motion") finding.severity = Severity::kWarning;
    }
    if (best.reaches(Severity::kError)) {
        Attempt at_rest = attempt(rig, cache, {rest_pose(rig)}, names);
        if (!at_rest.reaches(Severity::kWarning)) best = std::move(at_rest);
    }
    throw_first_error(best.findings);
    findings.insert(findings.end(), best.findings.begin(), best.findings.end());
    return best.mapping;
}

}  // namespace supple
