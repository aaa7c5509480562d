#include "learn/train.h"

#include <fmt/core.h>

#include <algorithm>

#include "learn/compress/compress.h"

namespace supple {
namespace {

using namespace learn;

constexpr size_t kLeastFrames = 10;
// Of the budget, for the gated layers. The rest goes to latents, mixing and shapes, by their measured worth.
constexpr double kLayerShare = 0.11;

size_t default_bytes(const Rig& rig) { return std::max<size_t>(400'000, 75 * rig.rest.size()); }

void check_frames(const Dataset& data) {
    if (data.frame_count() >= kLeastFrames) return;
    throw Error("too_few_frames", fmt::format("{} frames are too few to train on", data.frame_count()),
                fmt::format("The last is {}.", data.describe_frame(data.frame_count() - 1)),
                fmt::format("Give at least {} frames; a character needs hundreds or thousands.", kLeastFrames));
}

void check_budget(size_t max_bytes, size_t least_bytes) {
    if (max_bytes >= least_bytes) return;
    throw Error("size_too_small", fmt::format("no model of this rig fits in {} bytes", max_bytes),
                fmt::format("Its names and its list of vertices alone take {} bytes.", least_bytes),
                "Raise --max-size.");
}

std::vector<size_t> sorted(std::span<const size_t> frames) {
    std::vector<size_t> list(frames.begin(), frames.end());
    std::ranges::sort(list);
    return list;
}

TrainedModel describe(const Rig& rig, const Examples& examples, const Driver& driver) {
    const std::span frames(examples.holdout.frames);
    TrainedModel model = {.training_frames = sorted(frames.first(examples.training_count())),
                          .validation_frames = sorted(frames.subspan(examples.training_count())),
                          .patch_count = examples.patches.size(),
                          .region_count = driver.regions.size(),
                          .rest_is_exact = examples.rest_is_exact};
    const double mm = examples.unit * rig.space.metres_per_unit * 1000;
    for (const Checkpoint& point : driver.curve) {
        model.curve.push_back({static_cast<double>(model.curve.size() + 1) / static_cast<double>(driver.curve.size()),
                               std::sqrt(point.training) * mm, std::sqrt(point.validation) * mm});
    }
    if (examples.controls.empty()) {
        model.findings.push_back(
            make_finding(Severity::kWarning, "nothing_moves", "no bone or curve moves in the training frames",
                         "Moving the character as a whole does not count. The model can only add one fixed shape.",
                         "Check that the animation and --take are those that the cache was made from."));
    }
    return model;
}

}  // namespace

TrainedModel train(const Dataset& data, const TrainOptions& options, Progress& progress) {
    const Rig& rig = data.rig();
    const size_t max_bytes = options.max_bytes.value_or(default_bytes(rig));
    check_frames(data);
    keep_blas_on_one_thread();

    const Examples examples = extract_examples(data, options.seed, progress);
    const size_t least_bytes = least_model_bytes(rig, examples);
    check_budget(max_bytes, least_bytes);
    const auto layer_bytes = static_cast<size_t>(kLayerShare * static_cast<double>(max_bytes - least_bytes));
    const Driver driver = fit_driver(rig, examples, layer_bytes, options.seed, progress);
    TrainedModel model = describe(rig, examples, driver);
    model.bytes = compress(rig, examples, driver, max_bytes, progress);
    return model;
}

}  // namespace supple
