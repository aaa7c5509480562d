#include "measure/motion/cuts.h"

#include <algorithm>
#include <cmath>

#include "measure/diagnosis/controls.h"
#include "measure/diagnosis/skin_regions.h"

namespace supple {
namespace {

constexpr size_t kSampledVertices = 128;
// In motion, two frames take the skin nearly twice as far as one. Between unrelated poses, they take it no further.
constexpr double kLeastTwoFrameRatio = 1.25;
// A cut moves the skin this many times as far as the frames around it do, and by this share of its size.
constexpr double kCutRatio = 6, kLeastCut = 0.03;

// How far the skin goes in `frames` to each pose, on average, as a share of its size.
std::vector<double> travel(const Rig& rig, std::span<const Pose> poses, size_t frames) {
    std::vector<std::pair<uint32_t, glm::vec4>> samples;
    for (const size_t vertex : diagnosis::spread(rig.rest.size(), kSampledVertices))
        samples.emplace_back(std::ranges::max(diagnosis::influences_of(rig, vertex), {}, &Influence::weight).bone,
                             glm::vec4(rig.rest[vertex], 1));
    const double scale = diagnosis::size_of(rig) * static_cast<double>(samples.size());
    std::vector<double> distances(poses.size() + 1);
    for (size_t frame = frames; frame < poses.size(); ++frame) {
        for (const auto& [bone, point] : samples)
            distances[frame] +=
                glm::distance(poses[frame].skinning[bone] * point, poses[frame - frames].skinning[bone] * point) /
                scale;
    }
    return distances;
}

}  // namespace

std::vector<bool> find_cuts(const Rig& rig, std::span<const Pose> poses) {
    const std::vector<double> steps = travel(rig, poses, 1), strides = travel(rig, poses, 2);
    double stepped = 0, strode = 0;
    for (size_t frame = 2; frame < poses.size(); ++frame) {
        stepped += (steps[frame - 1] + steps[frame]) / 2;
        strode += strides[frame];
    }
    std::vector<bool> is_cut(poses.size(), strode < kLeastTwoFrameRatio * stepped);
    for (size_t frame = 1; frame < poses.size(); ++frame) {
        if (steps[frame] > std::max(kLeastCut, kCutRatio * std::max(steps[frame - 1], steps[frame + 1])))
            is_cut[frame] = true;
    }
    return is_cut;
}

std::vector<Shot> find_shots(const Rig& rig, std::span<const Pose> poses, double step_seconds) {
    const std::vector<bool> is_cut = find_cuts(rig, poses);
    std::vector<Shot> shots;
    for (size_t frame = 0; frame < poses.size(); ++frame) {
        if (shots.empty() || is_cut[frame]) shots.push_back({{frame, frame}, step_seconds});
        shots.back().frames.last = frame;
    }
    return shots;
}

std::vector<Shot> find_shots(const Dataset& data) {
    std::vector<Shot> shots;
    const auto add = [&](size_t first, size_t end, double spacing) {
        const auto poses = std::span(data.poses()).subspan(first, end - first);
        for (Shot shot : find_shots(data.rig(), poses, spacing / data.frames_per_second(first))) {
            shot.frames = {first + shot.frames.first, first + shot.frames.last};
            shots.push_back(shot);
        }
    };
    const auto gap = [&](size_t frame) { return data.moment(frame).frame - data.moment(frame - 1).frame; };
    const std::vector<size_t>& starts = data.clip_starts();
    for (size_t clip = 0; clip < starts.size(); ++clip) {
        const size_t end = clip + 1 < starts.size() ? starts[clip + 1] : data.frame_count();
        double spacing = end - starts[clip] > 1 ? INFINITY : 1;
        for (size_t frame = starts[clip] + 1; frame < end; ++frame) spacing = std::min(spacing, gap(frame));
        for (size_t first = starts[clip], frame = first + 1; frame <= end; ++frame) {
            if (frame == end || gap(frame) > 1.5 * spacing) add(std::exchange(first, frame), frame, spacing);
        }
    }
    return shots;
}

}  // namespace supple
