#include "dataset/open_dataset.h"

#include <fmt/core.h>

#include <cmath>

#include "base/parallel.h"
#include "dataset/character.h"
#include "dataset/pairing.h"
#include "formats/cache_file.h"

namespace supple {
namespace {

// Clocks are no ground for pairing unequal clips: a cache that lost its first frames often starts at 0 all the same.
void require_equal_frames(const Motion& motion, const CacheLayout& layout, const PairNames& names) {
    const size_t count = motion.frame_count();
    if (count == layout.frame_count) return;
    const double rate = motion.frames_per_second();
    const double start = motion.seconds_of(0), end = motion.seconds_of(count - 1);
    std::string evidence =
        fmt::format("The animation runs from frame {:.7g} to {:.7g} at {:.5g} fps", start * rate, end * rate, rate);
    std::string fix = "Export both over the same range, with one sample a frame, or choose another --take.";
    if (!layout.frame_numbers.empty()) {
        evidence += fmt::format(", and the cache from its frame {:.7g} to {:.7g}", layout.frame_numbers.front(),
                                layout.frame_numbers.back());
    }
    if (layout.seconds.size() > 1) {
        const double length = layout.seconds.back() - layout.seconds.front();
        const double cache_rate = static_cast<double>(layout.seconds.size() - 1) / length;
        evidence += fmt::format(" ({:.5g} samples a second)", cache_rate);
        if (std::abs(length - (end - start)) < 0.5 / std::max(rate, cache_rate)) {
            fix = fmt::format("They last equally long: pass --fps {:.5g}, or export both at one rate.", cache_rate);
        }
    }
    throw Error("frame_count_mismatch",
                fmt::format("{} has {} frames, but {} has {}", names.cache, layout.frame_count, names.animation, count),
                evidence + ".", fix);
}

Clip open_clip(const Character& character, const DatasetSource& source, size_t index, Findings& findings,
               Progress& progress) {
    const auto& [animation_file, cache_file] = source.clips[index];
    const PairNames names{character.name, to_text(animation_file), to_text(cache_file)};
    const Motion motion(character, animation_file, source.take, source.frames_per_second);
    findings.insert(findings.end(), motion.findings().begin(), motion.findings().end());

    Clip clip{.cache_name = names.cache, .cache = open_cache(cache_file, {source.object, source.frames_per_second})};
    require_equal_frames(motion, clip.cache->layout(), names);
    const FrameRange frames = within(source.frames, motion.frame_count(), names.cache);
    clip.first_frame = frames.first;
    clip.poses.resize(frames.count());
    progress.begin("Posing", frames.count());
    parallel_for(frames.count(), [&](size_t frame) {
        clip.poses[frame] = motion.pose_of(frames.first + frame);
        progress.advance(1);
    });
    pair_clip(character.rig, clip, names, findings);
    return clip;
}

}  // namespace

Dataset open_dataset(const DatasetSource& source, Progress& progress) {
    Character character = read_character(source.rigs, source.metres_per_unit);
    Findings findings = character.findings;
    std::vector<Clip> clips;
    for (size_t index = 0; index < source.clips.size(); ++index) {
        clips.push_back(open_clip(character, source, index, findings, progress));
        throw_first_error(findings);
    }
    return {std::move(character.rig), std::move(clips), std::move(findings)};
}

}  // namespace supple
