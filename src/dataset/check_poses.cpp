#include "dataset/check_poses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>
#include <tuple>

#include "dataset/deltas.h"
#include "dataset/statistics.h"
#include "dataset/wording.h"
#include "scene/names.h"
#include "scene/skinning.h"

namespace supple {
namespace {

constexpr size_t kValuesOfABone = 12;
// Radians, radii or curve values.
constexpr float kStill = 1e-4F, kNearlyEqual = 0.01F;
constexpr size_t kRivalsInOrder = 8;

struct Example {
    size_t clip = 0, moment = 0;
    double key = 0;  // near-equal poses have near-equal keys
};

class Examples {
public:
    Examples(const Rig& rig, std::span<const Clip> clips, std::span<const Scan> scans)
        : rig_(rig), clips_(clips), scans_(scans), is_input_(rig.bones.size()) {
        // Bones above all skin move the character as a whole, and are no input.
        std::vector<bool> under_skin(rig.bones.size());
        for (const Influence& influence : rig.skin.influences) under_skin[influence.bone] = true;
        std::vector<int> branches(rig.bones.size() + 1);
        std::vector<bool> leads_to_skin = under_skin;
        for (size_t bone = rig.bones.size(); bone-- > 0;) {
            const int parent = rig.bones[bone].parent;
            if (!leads_to_skin[bone]) continue;
            ++branches[parent + 1];
            if (parent >= 0) leads_to_skin[parent] = true;
        }
        for (size_t bone = 0; bone < rig.bones.size(); ++bone) {
            const int parent = rig.bones[bone].parent;
            is_input_[bone] = !leads_to_skin[bone] || branches[parent + 1] > 1 ||
                              (parent >= 0 && (under_skin[parent] || is_input_[parent]));
        }
    }

    // Each bone's matrix relative to its parent's, then the curves.
    std::vector<float> inputs(const Example& example) const {
        const Pose& pose = clips_[example.clip].poses[example.moment];
        std::vector<float> values(rig_.bones.size() * kValuesOfABone);
        for (size_t bone = 0; bone < rig_.bones.size(); ++bone) {
            if (!is_input_[bone]) continue;
            const int parent = rig_.bones[bone].parent;
            const SkinningMatrix above = parent < 0 ? SkinningMatrix(1) : pose.skinning[parent];
            const glm::mat3 back = glm::inverse(glm::mat3(above));
            for (int column = 0; column < 4; ++column) {
                const Point& own = pose.skinning[bone][column];
                const Point local = back * (column < 3 ? own : (own - above[3]) / static_cast<float>(radius()));
                for (int row = 0; row < 3; ++row)
                    values[bone * kValuesOfABone + static_cast<size_t>(column * 3 + row)] =
                        std::isfinite(local[row]) ? local[row] : 0;
            }
        }
        values.insert(values.end(), pose.curves.begin(), pose.curves.end());
        return values;
    }

    std::vector<glm::dvec3> deltas(const Example& example) const {
        const Scan& scan = scans_[example.clip];
        const FrameProbe& probe = scan.frames[example.moment];
        std::vector<SkinningMatrix> matrices(probe.cached.size());
        vertex_matrices(scan.probed, clips_[example.clip].poses[example.moment], matrices);
        std::vector<glm::dvec3> result(matrices.size());
        for (size_t index = 0; index < result.size(); ++index)
            result[index] = unskin(glm::mat3(matrices[index]), probe.cached[index] - probe.skinned[index]);
        return result;
    }

    bool share_probes(const Example& a, const Example& b) const {
        return scans_[a.clip].probed.rest == scans_[b.clip].probed.rest;
    }
    bool is_input(size_t bone) const { return is_input_[bone]; }
    double radius() const { return scans_[0].radius; }

private:
    const Rig& rig_;
    std::span<const Clip> clips_;
    std::span<const Scan> scans_;
    std::vector<bool> is_input_;
};

void report_still(const Rig& rig, const Examples& examples, const std::vector<float>& ranges, Findings& findings) {
    std::vector<bool> carries_skin(rig.bones.size());
    for (const Influence& influence : rig.skin.influences) carries_skin[influence.bone] = true;
    std::vector<std::string> still;
    for (size_t bone = 0; bone < rig.bones.size(); ++bone) {
        const float range = std::ranges::max(std::span(ranges).subspan(bone * kValuesOfABone, kValuesOfABone));
        if (range < kStill && carries_skin[bone] && examples.is_input(bone)) still.push_back(rig.bones[bone].name);
    }
    for (size_t curve = 0; curve < rig.curves.size(); ++curve) {
        if (ranges[rig.bones.size() * kValuesOfABone + curve] < kStill) still.push_back(rig.curves[curve].name);
    }
    if (still.empty()) return;
    findings.push_back(make_finding(Severity::kInfo, "still_inputs",
                                    "these bones and curves never move in any clip: " + quote_list(still), "",
                                    "If the game moves them, add poses that do."));
}

struct Clash {
    Example first, second;
    double distance = 0;
};

std::vector<Clash> find_clashes(const Examples& examples, std::vector<Example> all, double usual_delta) {
    std::ranges::stable_sort(all, {}, &Example::key);
    const double least = std::max(1e-3 * examples.radius(), 0.3 * usual_delta);
    std::vector<Clash> clashes;
    for (size_t index = 1; index < all.size(); ++index) {
        std::vector<float> own;
        for (size_t back = 1; back <= std::min(index, kRivalsInOrder); ++back) {
            const size_t other = index - back;
            if (all[index].key - all[other].key >= kNearlyEqual) break;
            if (own.empty()) own = examples.inputs(all[index]);
            const std::vector<float> theirs = examples.inputs(all[other]);
            float apart = 0;
            for (size_t value = 0; value < own.size(); ++value)
                apart = std::max(apart, std::abs(own[value] - theirs[value]));
            if (apart > kNearlyEqual || !examples.share_probes(all[index], all[other])) continue;
            const double distance = mean(distances(examples.deltas(all[index]), examples.deltas(all[other])));
            if (distance > least + apart * examples.radius()) {
                const auto [first, second] =
                    std::minmax(all[index], all[other], [](const Example& a, const Example& b) {
                        return std::tie(a.clip, a.moment) < std::tie(b.clip, b.moment);
                    });
                clashes.push_back({first, second, distance});
            }
            break;
        }
    }
    return clashes;
}

void report_clashes(const Rig& rig, std::span<const Clip> clips, const std::vector<Clash>& clashes,
                    Findings& findings) {
    std::map<size_t, std::vector<Clash>> by_clip;
    for (const Clash& clash : clashes) by_clip[clash.second.clip].push_back(clash);
    for (const auto& [index, found] : by_clip) {
        const Clip& clip = clips[index];
        std::vector<size_t> frames;
        size_t held = 0;
        for (const Clash& clash : found) {
            frames.push_back(static_cast<size_t>(clip.moments[clash.second.moment].frame));
            held += clash.first.clip == index && clash.second.moment - clash.first.moment <= 2 ? 1 : 0;
        }
        std::ranges::sort(frames);
        frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
        const Clash& worst = *std::ranges::max_element(found, {}, &Clash::distance);
        const auto name = [&](const Example& example) {
            return describe_cache_frame(clips[example.clip], clips[example.clip].moments[example.moment].sample);
        };
        const std::string evidence =
            fmt::format("The shapes of {} and {} are {} apart on average, in nearly the same pose.", name(worst.first),
                        name(worst.second), millimetres(worst.distance * rig.space.metres_per_unit * 1000));
        Finding finding = 2 * held > found.size()
                              ? make_finding(Severity::kWarning, "inertia",
                                             fmt::format("{} keeps moving while the pose holds, in frames {}",
                                                         clip.cache_name, list_frames(frames)),
                                             evidence,
                                             "A model of the pose alone learns their average. Give --model physics, "
                                             "simulate without inertia, or let each pose settle.")
                              : make_finding(Severity::kWarning, "contradictory_frames",
                                             fmt::format("{} gives other shapes to poses seen before, in frames {}",
                                                         clip.cache_name, list_frames(frames)),
                                             evidence,
                                             "Export whatever else drives the shape as a bone or curve, or leave one "
                                             "out with --exclude-frames.");
        finding.file = clip.cache_name;
        finding.frames = std::move(frames);
        findings.push_back(std::move(finding));
    }
}

}  // namespace

void check_poses(const Rig& rig, std::span<const Clip> clips, std::span<const Scan> scans, bool has_inertia,
                 Findings& findings) {
    const Examples examples(rig, clips, scans);
    const std::vector<float> first = examples.inputs({});
    std::vector<float> ranges(first.size());
    // So small that two keys differ by less than the input that differs most.
    std::vector<double> factors(first.size());
    for (size_t value = 0; value < factors.size(); ++value)
        factors[value] = std::sin(static_cast<double>(value * value + 1)) / static_cast<double>(factors.size());
    std::vector<Example> all;
    for (size_t clip = 0; clip < clips.size(); ++clip) {
        for (size_t moment = 0; moment < clips[clip].moments.size(); ++moment) {
            Example& example = all.emplace_back(Example{clip, moment});
            const std::vector<float> inputs = examples.inputs(example);
            for (size_t value = 0; value < inputs.size(); ++value) {
                ranges[value] = std::max(ranges[value], std::abs(inputs[value] - first[value]));
                example.key += inputs[value] * factors[value];
            }
        }
    }
    report_still(rig, examples, ranges, findings);
    if (has_inertia) return;

    std::vector<double> sizes;
    for (const size_t index : scatter(all.size(), 64)) {
        for (const glm::dvec3& delta : examples.deltas(all[index])) sizes.push_back(glm::length(delta));
    }
    report_clashes(rig, clips, find_clashes(examples, std::move(all), mean(sizes)), findings);
}

}  // namespace supple
