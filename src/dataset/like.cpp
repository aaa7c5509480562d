#include "dataset/like.h"

#include <algorithm>
#include <utility>

#include "dataset/pairing.h"
#include "scene/skinning.h"

namespace supple {
namespace {

struct Attempt {
    CacheMapping mapping;
    Findings findings;
};

Attempt attempt(const Pair& pair) {
    Attempt result;
    try {
        Pairing pairing = find_pairing(pair, result.findings);
        result.mapping = {std::move(pairing.runs), pairing.standing.alignment};
    } catch (const Error& error) {
        result.findings.push_back(to_finding(error));
    }
    // A bake takes only units, axes and order from the cache, and these faults leave them certain.
    for (Finding& finding : result.findings) {
        if (finding.code != "cache_offset" && finding.code != "root_motion") continue;
        finding =
            make_finding(Severity::kWarning, finding.code, pair.names.cache + " does not stand where the rig does",
                         "The bake takes its units, axes and vertex order, but stays with the rig.", "");
    }
    std::erase_if(result.findings, [](const Finding& finding) {
        return finding.code == "frames_unpaired" || finding.code == "cache_quantised" || finding.code == "cache_rate";
    });
    return result;
}

}  // namespace

CacheMapping map_like(const Character& character, const Motion& motion, const Cache& cache,
                      const std::filesystem::path& cache_file, Findings& findings, const CacheOverrides& given) {
    Pair pair{character.rig,
              motion.timeline(),
              cache,
              {character.name, to_text(motion.file()), to_text(cache_file)},
              {.cache = given}};
    Attempt best = attempt(pair);
    pair.options.cache.frame_offset = 0;
    pair.options.cache.samples_per_second = pair.timeline.frames_per_second;
    if (has_error(best.findings) && best.findings.back().code == "frame_count_mismatch") best = attempt(pair);
    if (has_error(best.findings)) {
        pair.timeline.frame_count = 1;
        pair.timeline.pose = [&](double) { return rest_pose(character.rig); };
        Attempt at_rest = attempt(pair);
        const auto is_note = [](const Finding& finding) {
            return finding.severity == Severity::kInfo || finding.code == "meshes_without_track";
        };
        if (std::ranges::all_of(at_rest.findings, is_note)) best = std::move(at_rest);
    }
    throw_first_error(best.findings);
    findings.insert(findings.end(), best.findings.begin(), best.findings.end());
    return best.mapping;
}

}  // namespace supple
