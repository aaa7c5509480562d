#include "learn/physics/lesson.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "learn/physics/relevant_controls.h"
#include "runtime/senses.h"

namespace supple::learn {
namespace {

constexpr Index kJudgingModes = 24;
constexpr double kNetworkShare = 0.4;
constexpr float kRestingShare = 0.1F;
// Of the time in which the model is to come to rest.
constexpr double kSleepShare = 0.9;

struct Size {
    Index modes;
    std::vector<Index> widths;
    Index members = 1;

    double bytes(Index inputs) const {
        Index features = inputs + 2 * modes, weights = 0;
        for (const Index width : widths)
            weights += 2 * members * width * std::exchange(features, features + members * width);
        return static_cast<double>(weights + modes * features);
    }
};

Size usual_size(const Job& job, Index frames) {
    const TrainOptions& options = job.options;
    // From few frames each network learns some noise of its own, which their mean cancels.
    Size size = frames < kManyFrames ? Size{96, {48, 48}, 3} : Size{128, {128, 128}};
    if (options.physics.modes > 0) size.modes = static_cast<Index>(options.physics.modes);
    if (options.network.layers.empty()) return size;
    return {size.modes, {options.network.layers.begin(), options.network.layers.end()}};
}

// Of whatever the user left open.
void shrink(const Job& job, Index inputs, Size& size) {
    const Size whole = size;
    for (Index eighths = 7; eighths > 0 && size.bytes(inputs) > kNetworkShare * static_cast<double>(job.max_bytes);
         --eighths) {
        if (job.options.physics.modes == 0) size.modes = whole.modes * eighths / 8;
        if (job.options.network.layers.empty()) std::ranges::fill(size.widths, whole.widths[0] * eighths / 8);
    }
}

// Sets `images` too.
std::optional<Mirror> choose_mirror(const Job& job, const Modes& outline, Senses& senses, std::vector<Pose>& images) {
    const std::optional<bool> asked = job.options.physics.mirrors;
    // Nothing says what a plain curve is in the mirror.
    const bool reads_curves = std::ranges::count(senses.controls, -1, &Control::bone) > 0;
    if (!asked.value_or(!reads_curves && job.examples.training_count() < kManyFrames)) return std::nullopt;
    for (Mirror& mirror : find_mirrors(job.rig, job.examples)) {
        if (!mirror.suits(outline.mean, vertex_spreads(outline))) continue;
        images = mirror_senses(*job.data, job.examples, job.options, mirror, senses);
        if (!images.empty()) return std::move(mirror);
    }
    if (!asked) return std::nullopt;
    throw Error("no_mirror", "the data has no mirror image",
                "The mesh, the bones that are read, and how far each vertex moves must be the same on both sides.",
                "Leave out --mirror.");
}

void add_images(std::vector<FrameRange>& stretches, size_t frames) {
    for (size_t index = 0, count = stretches.size(); index < count; ++index)
        stretches.push_back({frames + stretches[index].first, frames + stretches[index].last});
}

void choose_start(const Examples& examples, const Footage& footage, MotionLesson& lesson) {
    const Table& places = lesson.motion.places;
    const Column rest = places_at_rest(examples, lesson.modes);
    std::vector<Index> firsts;
    for (const FrameRange& shot : footage.shots) {
        if (footage.rows[shot.first] < examples.training_count()) firsts.push_back(static_cast<Index>(shot.first));
    }
    const auto distance = [&](const std::vector<Index>& frames) {
        return (places(Eigen::all, frames).colwise() - rest).colwise().norm().mean();
    };
    lesson.settles = firsts.empty() || distance(firsts) > kRestingShare * distance(footage.sample(1000));
    lesson.start = lesson.settles ? Column::Zero(rest.size()) : rest;
}

void report(const MotionLesson& lesson, const Mirror* mirror, Findings& findings) {
    findings.push_back(make_finding(Severity::kInfo, "physics_inputs", "the model reads " + describe(lesson.senses), "",
                                    "--include, --exclude, --wind and --colliders change that."));
    if (mirror == nullptr) return;
    findings.push_back(make_finding(Severity::kInfo, "clips_mirrored",
                                    fmt::format("the clips are also learned mirrored in {}", "xyz"[mirror->axis]), "",
                                    "If the two sides are to differ, give --mirror no."));
}

}  // namespace

MotionLesson prepare_lesson(const Job& job, Random random, Findings& findings) {
    const Examples& examples = job.examples;
    const PhysicsOptions& options = job.options.physics;
    const Dataset& data = *job.data;
    job.progress.begin("Finding modes", 1);
    const Footage footage = find_footage(data, examples);
    Size size = usual_size(job, examples.training_count());
    const Modes outline = outline_motion(examples, footage, size.modes * 3 / 2, random);

    MotionLesson lesson = {.steps_per_second = footage.steps_per_second,
                           .senses = find_senses(data, examples, footage, options)};
    if (job.options.inputs.include.empty()) {
        const Modes leading = find_modes(examples, outline, nullptr, kJudgingModes);
        keep_relevant_controls(job.rig, footage, find_features(data, footage, lesson.senses, {}),
                               find_places(examples, footage, leading, nullptr), lesson.senses);
    }
    std::vector<Pose> images;
    const std::optional<Mirror> chosen = choose_mirror(job, outline, lesson.senses, images);
    const Mirror* mirror = chosen ? &*chosen : nullptr;
    const Table features = find_features(data, footage, lesson.senses, images);
    for (Control& control : lesson.senses.controls) control.values = {};

    shrink(job, features.rows(), size);
    lesson.widths = size.widths;
    lesson.members = size.members;
    lesson.modes = find_modes(examples, outline, mirror, size.modes);
    Trajectories& motion = lesson.motion;
    motion = {{},
              find_places(examples, footage, lesson.modes, mirror),
              footage.speeds.replicate(mirror != nullptr ? 2 : 1, 1),
              footage.training,
              footage.validation};
    if (mirror != nullptr) add_images(motion.training, images.size());
    lesson.gauges = fit_gauges(features, motion.training, lesson.senses, options.wind, 1000 * examples.unit);
    motion.inputs = lesson.gauges.inputs(features);
    choose_start(examples, footage, lesson);
    report(lesson, mirror, findings);

    lesson.sleep_steps = static_cast<float>(kSleepShare * options.rest_seconds) * footage.steps_per_second;
    if (lesson.sleep_steps > 0 && moves_unstirred(lesson.gauges, features, footage, lesson.sleep_steps)) {
        lesson.sleep_steps = 0;
        findings.push_back(make_finding(Severity::kInfo, "never_rests",
                                        "the cache keeps moving while the inputs are still, so the model may too", "",
                                        "If a curve drives that, as wind does, name it with --wind."));
    }
    return lesson;
}

}  // namespace supple::learn
