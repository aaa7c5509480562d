#include "dataset/pairing.h"

#include <fmt/core.h>

#include <utility>

#include "dataset/check_fit.h"
#include "dataset/find_alignment.h"

namespace supple {
namespace {

void report(const Alignment& alignment, const Space& space, const PairNames& names, Findings& findings) {
    if (alignment.scale != 1) {
        findings.push_back(
            {"cache_units", Severity::kInfo,
             fmt::format("{} is in {} and the rig in {}: its points are multiplied by {:.6g}", names.cache,
                         cache_unit_name(alignment, space), cache_unit_name({}, space), alignment.scale)});
    }
    const Alignment turn{.axes = alignment.axes};
    if (turn != Alignment{}) {
        findings.push_back({"cache_axes", Severity::kInfo,
                            fmt::format("{} has other axes{} than the rig: its (x, y, z) is read as {}", names.cache,
                                        mirrors(turn) ? " and handedness" : "", to_text(turn))});
    }
}

}  // namespace

void pair_clip(const Rig& rig, Clip& clip, const PairNames& names, Findings& findings) {
    clip.mapping = {.runs = match_tracks(rig, clip.cache->layout().tracks, names, findings)};
    const Samples samples = take_samples(rig, clip);
    clip.mapping.alignment = find_alignment(samples, rig.space);
    std::optional<Finding> objection = check_fit(rig, clip, aligned(samples, clip.mapping.alignment), names);
    // Standing apart hides the axes from the first search, but leaves them certain.
    if (objection && (objection->code == "cache_offset" || objection->code == "root_motion")) {
        clip.mapping.alignment = find_alignment(centred(samples), rig.space);
    }
    report(clip.mapping.alignment, rig.space, names, findings);
    if (objection) findings.push_back(std::move(*objection));
}

}  // namespace supple
