#include "dataset/broken_frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "dataset/statistics.h"
#include "dataset/wording.h"

namespace supple {
namespace {

enum class Fault : uint8_t { kNone, kNotFinite, kFrozen, kOutOfStep, kExploded };

// A cache that has lost or gained a frame shows the poses of this many frames earlier or later, at most.
constexpr size_t kFurthestSlip = 3;
constexpr size_t kShortestSlip = 3, kLongestUnseenSlip = 6;

std::vector<double> gaps_between(const std::vector<Point>& a, const std::vector<Point>& b) {
    std::vector<double> gaps(a.size());
    for (size_t index = 0; index < a.size(); ++index)
        gaps[index] = glm::distance(glm::dvec3(a[index]), glm::dvec3(b[index]));
    return gaps;
}

// Distances between probes, which fitting a frame onto the rig does not change.
std::vector<double> spans_of(const std::vector<Point>& points) {
    std::vector<double> spans(points.size());
    for (size_t index = 0; index < spans.size(); ++index) {
        spans[index] = glm::distance(points[index], points[(index * 37 + spans.size() / 2) % spans.size()]);
    }
    return spans;
}

struct Verdicts {
    const Scan& scan;
    bool is_fitted;  // each frame was moved onto the rig, so some probes are on the skin whatever it shows
    std::vector<Fault> faults = std::vector<Fault>(scan.frames.size());
    std::vector<double> gaps = std::vector<double>(scan.frames.size());
    double usual_gap = 0, usual_overshoot = 0;

    void measure() {
        std::vector<double> finite_gaps, overshoots;
        for (size_t frame = 0; frame < faults.size(); ++frame) {
            const FrameProbe& probe = scan.frames[frame];
            if (probe.not_finite != kNoPoint) {
                faults[frame] = Fault::kNotFinite;
                continue;
            }
            const double gap = mean(gaps_between(probe.skinned, probe.cached));
            gaps[frame] = std::isfinite(gap) ? gap : INFINITY;
            finite_gaps.push_back(gaps[frame]);
            overshoots.push_back(probe.overshoot);
        }
        // Not the median, which is itself broken if half of the clip is.
        usual_gap = quantile(std::move(finite_gaps), 0.25);
        usual_overshoot = std::max(median(std::move(overshoots)), 0.0);
    }

    // Of the radius, between two samples of the cache. Where each was fitted, root motion does not count.
    double change(const FrameProbe& from, const FrameProbe& to) const {
        if (from.cached.empty() || to.cached.empty()) return INFINITY;
        if (from.hash == to.hash) return 0;
        if (!is_fitted) return INFINITY;
        const std::vector<double> before = spans_of(from.cached), after = spans_of(to.cached);
        double sum = 0;
        for (size_t index = 0; index < before.size(); ++index) sum += std::abs(after[index] - before[index]);
        return sum / static_cast<double>(before.size()) / scan.radius;
    }

    // A sample that repeats the one before, although the rig has moved away from it. Rounding may blur the repeat.
    void find_frozen() {
        for (size_t frame = 1, first = 0; frame < faults.size(); ++frame) {
            const double changed = change(scan.frames[first], scan.frames[frame]);
            const bool repeats = changed < 1e-5;
            if ((repeats && gaps[frame] > gaps[first] + 1e-3 * scan.radius) ||
                (is_fitted && changed < 1e-2 && ratio_by_spans(frame, first) < (repeats ? 0.7 : 0.3))) {
                faults[frame] = Fault::kFrozen;
            } else if (!repeats) {
                first = frame;
            }
        }
    }

    // How near a frame is to the skin of another, against its own. By the nearest probes, since loose parts do lag.
    double ratio(const std::vector<double>& to_other, const std::vector<double>& to_own) const {
        const double floor = 1e-4 * scan.radius;
        return (quantile(to_other, 0.1) + floor) / (quantile(to_own, 0.1) + floor);
    }

    double ratio_by_spans(size_t frame, size_t other) const {
        const std::vector<double> cached = spans_of(scan.frames[frame].cached),
                                  own = spans_of(scan.frames[frame].skinned),
                                  theirs = spans_of(scan.frames[other].skinned);
        std::vector<double> to_other, to_own;
        for (size_t index = 0; index < cached.size(); ++index) {
            if (std::abs(own[index] - theirs[index]) < 3e-3 * scan.radius) continue;
            to_other.push_back(std::abs(cached[index] - theirs[index]));
            to_own.push_back(std::abs(cached[index] - own[index]));
        }
        return to_own.size() < 16 ? 1 : ratio(to_other, to_own);
    }

    double neighbour_ratio(size_t frame) const {
        const FrameProbe& probe = scan.frames[frame];
        if (faults[frame] != Fault::kNone) return 1;
        const std::vector<double> own = gaps_between(probe.skinned, probe.cached);
        if (!is_fitted && quantile(own, 0.1) < 1e-4 * scan.radius) return INFINITY;
        double best = INFINITY;
        for (size_t other = frame - std::min(frame, kFurthestSlip);
             other < std::min(faults.size(), frame + kFurthestSlip + 1); ++other) {
            const std::vector<Point>& skinned = scan.frames[other].skinned;
            if (other == frame || skinned.empty()) continue;
            best = std::min(best,
                            is_fitted ? ratio_by_spans(frame, other) : ratio(gaps_between(skinned, probe.cached), own));
        }
        return best;
    }

    // A stretch that leans towards its neighbours, and in a few frames beyond doubt. Pre-roll may leave only one.
    void find_out_of_step() {
        std::vector<std::pair<size_t, size_t>> slips;
        for (size_t frame = 0, first = 0, sure = 0; frame <= faults.size(); ++frame) {
            const double nearness = frame < faults.size() ? neighbour_ratio(frame) : 1;
            sure += nearness < (is_fitted ? 0.3 : 0.15) ? 1 : 0;
            if (nearness < 0.7) continue;
            const bool is_at_an_end = first == 0 || frame == faults.size();
            if (sure >= (is_at_an_end ? 1 : kShortestSlip)) slips.emplace_back(first, frame);
            first = frame + 1;
            sure = 0;
        }
        // A slip goes on unseen where the motion turns, and where the frame that it shows is beyond the clip.
        const auto may_have_slipped = [&](size_t frame) {
            return frame < kFurthestSlip || frame + kFurthestSlip >= faults.size() || neighbour_ratio(frame) < 1.5;
        };
        for (auto [first, end] : slips) {
            for (size_t step = 0; step < kLongestUnseenSlip; ++step) {
                if (first > 0 && may_have_slipped(first - 1)) --first;
                if (end < faults.size() && may_have_slipped(end)) ++end;
            }
            std::ranges::replace(std::span(faults).subspan(first, end - first), Fault::kNone, Fault::kOutOfStep);
        }
    }

    void find_exploded() {
        for (size_t frame = 0; frame < faults.size(); ++frame) {
            // A cape may swing as far, but takes several frames to get there.
            const bool has_swung = frame > 0 && faults[frame - 1] == Fault::kNone && gaps[frame] < 2 * scan.radius &&
                                   gaps[frame] < gaps[frame - 1] + 0.15 * scan.radius;
            const bool is_far = !has_swung && gaps[frame] > std::max(0.25 * scan.radius, 8 * usual_gap);
            const bool has_spikes = !(scan.frames[frame].overshoot <= 3 * scan.radius + 3 * usual_overshoot);
            if (faults[frame] == Fault::kNone && (is_far || has_spikes)) faults[frame] = Fault::kExploded;
        }
    }
};

struct Wording {
    const char *code, *state;
    std::string evidence;
    const char* fix;
};

Wording wording_of(Fault fault, const Pair& pair, const Verdicts& verdicts, size_t first) {
    const auto mm = [&](double length) { return millimetres(length * pair.rig.space.metres_per_unit * 1000); };
    const FrameProbe& probe = verdicts.scan.frames[first];
    switch (fault) {
        case Fault::kNotFinite:
            return {"cache_not_finite", "NaN or infinite positions",
                    "they start at " + describe_vertex(pair.rig, probe.not_finite), "Simulate those frames again."};
        case Fault::kFrozen:
            return {"frame_frozen", "frozen shapes", "the sample before is repeated, although the rig moves",
                    "Simulate the whole range, and export it without held or stepped frames."};
        case Fault::kOutOfStep:
            return {"frames_out_of_step", "the pose of a neighbouring frame",
                    "the cache has lost or gained a frame against the rest of the clip",
                    "Export it again, or give each part as a clip with its own frames and offset."};
        default:
            return {"frame_exploded", "shapes nowhere near the rig",
                    fmt::format(
                        "vertices are {} from the skin on average, against {} in sound frames, and reach {} beyond it",
                        mm(verdicts.gaps[first]), mm(verdicts.usual_gap), mm(std::max(probe.overshoot, 0.0))),
                    "Simulate those frames again, with smaller steps."};
    }
}

template <class Item>
void keep_only(std::vector<Item>& items, const std::vector<bool>& is_kept) {
    if (items.size() != is_kept.size()) return;
    std::vector<Item> kept;
    for (size_t index = 0; index < items.size(); ++index) {
        if (is_kept[index]) kept.push_back(std::move(items[index]));
    }
    items = std::move(kept);
}

}  // namespace

void leave_out_broken_frames(const Pair& pair, Clip& clip, Scan& scan, Findings& findings) {
    Verdicts verdicts{scan, clip.placements.size() > 1};
    verdicts.measure();
    verdicts.find_frozen();
    verdicts.find_out_of_step();
    verdicts.find_exploded();
    const std::vector<Fault>& faults = verdicts.faults;
    const BrokenFrames wish = pair.options.cache.broken_frames;
    std::vector<bool> kept;
    kept.reserve(faults.size());
    const auto is_kept = [&](Fault fault) {
        return fault == Fault::kNone || (wish == BrokenFrames::kKeep && fault != Fault::kNotFinite);
    };
    for (const Fault fault : faults) kept.push_back(is_kept(fault));
    const bool is_usable =
        wish != BrokenFrames::kRefuse && 2 * static_cast<size_t>(std::ranges::count(kept, true)) >= kept.size();

    for (const Fault fault : {Fault::kNotFinite, Fault::kFrozen, Fault::kOutOfStep, Fault::kExploded}) {
        std::vector<size_t> frames;
        for (size_t index = 0; index < faults.size(); ++index) {
            if (faults[index] == fault) frames.push_back(static_cast<size_t>(clip.moments[index].frame));
        }
        if (frames.empty()) continue;
        const auto first = static_cast<size_t>(std::ranges::find(faults, fault) - faults.begin());
        const Wording wording = wording_of(fault, pair, verdicts, first);
        const char* fate = is_kept(fault) ? ", kept" : ", left out";
        Finding finding = make_finding(
            is_usable ? Severity::kWarning : Severity::kError, wording.code,
            fmt::format("{} has {} in {} of {}{}: {}", pair.names.cache, wording.state, frames.size(),
                        counted(faults.size(), "frame"), is_usable ? fate : "", list_frames(frames)),
            fmt::format("In {}, {}.", describe_cache_frame(clip, clip.moments[first].sample), wording.evidence),
            std::string(wording.fix) + (is_usable ? "" : " Or choose the sound ones with --frames."));
        finding.file = pair.names.cache;
        finding.frames = std::move(frames);
        findings.push_back(std::move(finding));
    }
    keep_only(clip.moments, kept);
    keep_only(clip.poses, kept);
    keep_only(clip.placements, kept);
    keep_only(scan.frames, kept);
}

}  // namespace supple
