#include "measure/diagnosis/causes.h"

#include <numeric>
#include <utility>

#include "dataset/statistics.h"

namespace supple::diagnosis {
namespace {

using enum CauseKind;

constexpr double kRough = 0.85, kDisagreeing = 0.7, kPredictable = 0.3, kInStep = 0.7;
constexpr size_t kLeastCoveredFrames = 10, kManyFrames = 500;
// Ratios of errors: saved to uncompressed where bytes are short, validation to training where poses are few, and a
// clip's to validation's that chance does not explain.
constexpr double kSqueezed = 1.25, kOverfitted = 1.5, kUnusual = 2;
// A frame that training covers, and that has this many times the usual error, is at odds with its pose.
constexpr double kSpike = 10;
// With bytes to spare, a model leaves less than this of skinning's error on its training frames if the pose decides it.
constexpr double kUnlearnt = 0.15;

double ratio(double part, double whole, double otherwise = 0) { return whole > 0 ? part / whole : otherwise; }

struct Means {
    size_t frames = 0;
    double model_mm = 0, skinning_mm = 0;
};

// Over the even frames; with `has_gap`, only those that have a gap or only those that do not.
Means means_of(const Evidence& evidence, std::optional<bool> has_gap = {}) {
    Means means;
    for (size_t row = 0; row < evidence.even_frames; ++row) {
        if (has_gap && *has_gap != evidence.gaps[row].has_value()) continue;
        ++means.frames;
        means.model_mm += evidence.model_mm[row];
        means.skinning_mm += evidence.skinning_mm[row];
    }
    const auto frames = static_cast<double>(means.frames);
    return {means.frames, ratio(means.model_mm, frames), ratio(means.skinning_mm, frames)};
}

// Harder poses have more error, whatever the cause.
double validation_error_at(const TrainingErrors& training, double skinning_mm) {
    return training.validation_mm * std::clamp(ratio(skinning_mm, training.validation_skinning_mm), 1.0, 3.0);
}

// In covered poses that are as hard as this.
double expected_error(const Evidence& evidence, double skinning_mm) {
    const Means covered = means_of(evidence, false);
    const double usual = covered.frames >= kLeastCoveredFrames ? covered.model_mm : 0;
    if (evidence.training) return std::max(usual, validation_error_at(*evidence.training, skinning_mm));
    return usual * std::clamp(ratio(skinning_mm, covered.skinning_mm), 1.0, 3.0);
}

double unread_share(const Evidence& evidence) {
    double share = 0;
    if (!evidence.predictability) return share;
    for (const auto& predictor : evidence.predictability->unread) share += predictor.share;
    return std::min(share, 1.0);
}

bool shows_noise(const Evidence& evidence) {
    return twins_disagree(evidence) || (is_rough(evidence) && evidence.predictability && !follows_inputs(evidence));
}

// What is left on training frames before compression: the model could not learn it.
CauseKind cause_of_floor(const Evidence& evidence, const TrainingErrors& training, bool is_overfitted) {
    if (unread_share(evidence) > 0) return kMissingInput;
    if (shows_noise(evidence)) return kNoise;
    if (training.uncompressed_mm && training.training_mm > kSqueezed * *training.uncompressed_mm) return kBudget;
    const bool is_stubborn = training.training_mm > kUnlearnt * training.training_skinning_mm;
    if (is_overfitted && (!is_stubborn || training.frames < kManyFrames)) return kOverfitting;
    if (follows_inputs(evidence)) return kBudget;
    return is_stubborn && training.uncompressed_mm && evidence.predictability ? kNoise : kUnknown;
}

// What covered poses have beyond validation frames.
CauseKind cause_of_surplus(const Evidence& evidence, bool is_overfitted) {
    if (shows_noise(evidence)) return kNoise;
    if (is_overfitted) return kOverfitting;
    return evidence.predictability && !follows_inputs(evidence) ? kNoise : kUnknown;
}

// The error of each step of training, over that of the step before, says what that step cost.
void blame_by_training(const Evidence& evidence, const TrainingErrors& training, double mm, double skinning_mm,
                       Blame& blame) {
    const double harder =
        std::clamp(ratio(training.validation_skinning_mm, training.training_skinning_mm, 1), 0.5, 2.0);
    const double trained = std::min(1.0, ratio(training.training_mm * harder, training.validation_mm, 1));
    const double floor =
        trained * std::min(1.0, ratio(training.uncompressed_mm.value_or(INFINITY), training.training_mm, 1));
    const double usual_mm = std::min(mm, kUnusual * validation_error_at(training, skinning_mm));
    const bool is_overfitted = trained * kOverfitted <= 1;
    const CauseKind floor_cause = cause_of_floor(evidence, training, is_overfitted);
    // A model learns by heart what its inputs do not decide. That looks like overfitting, but more poses do not cure
    // it.
    const bool is_undecided = floor_cause == kMissingInput || (floor_cause == kNoise && training.frames >= kManyFrames);
    blame[floor_cause] += usual_mm * floor;
    blame[kBudget] += usual_mm * (trained - floor);
    blame[is_undecided ? floor_cause : kOverfitting] += usual_mm * (1 - trained);
    blame[is_undecided ? floor_cause : cause_of_surplus(evidence, is_overfitted)] += mm - usual_mm;
}

Blame blame_region(const Evidence& evidence, bool is_flattered) {
    const Means all = means_of(evidence), outside = means_of(evidence, true);
    Blame blame{.gap_share = ratio(static_cast<double>(outside.frames), static_cast<double>(all.frames)),
                .gap_mm = outside.model_mm,
                .expected_mm = expected_error(evidence, outside.skinning_mm)};
    blame[kPosesNotCovered] = blame.gap_share * std::max(0.0, blame.gap_mm - blame.expected_mm);
    double rest_mm = all.model_mm - blame[kPosesNotCovered];
    if (evidence.training) {
        if (is_flattered) rest_mm = std::max(rest_mm, evidence.training->validation_mm);
        blame_by_training(evidence, *evidence.training, rest_mm, all.skinning_mm, blame);
    } else {
        blame[kMissingInput] = rest_mm * unread_share(evidence);
        blame[shows_noise(evidence) ? kNoise : kUnknown] = rest_mm - blame[kMissingInput];
    }
    return blame;
}

// Whether two regions' errors rise and fall together.
bool err_in_step(const Evidence& first, const Evidence& second) {
    const double first_mean = means_of(first).model_mm, second_mean = means_of(second).model_mm;
    double products = 0, first_squares = 0, second_squares = 0;
    for (size_t row = 0; row < first.even_frames; ++row) {
        const double a = first.model_mm[row] - first_mean, b = second.model_mm[row] - second_mean;
        products += a * b;
        first_squares += a * a;
        second_squares += b * b;
    }
    return products > kInStep * std::sqrt(first_squares * second_squares);
}

}  // namespace

double Blame::share(CauseKind kind) const {
    return ratio(mm[static_cast<size_t>(kind)], std::accumulate(mm.begin(), mm.end(), 0.0));
}

std::vector<CauseKind> Blame::causes() const {
    if (std::ranges::max(mm) <= 0) return {kUnknown};
    std::vector kinds(kCauseKinds.begin(), kCauseKinds.end());
    std::ranges::stable_sort(kinds, std::greater(), [&](CauseKind kind) { return share(kind); });
    while (kinds.size() > 1 && share(kinds.back()) < 1.0 / 3) kinds.pop_back();
    // That something is left unexplained is no news beside a cause that is known.
    if (kinds.size() > 1) std::erase(kinds, kUnknown);
    return kinds;
}

bool is_rough(const Evidence& evidence) { return evidence.roughness >= kRough; }
bool twins_disagree(const Evidence& evidence) { return evidence.disagreement.value_or(0) >= kDisagreeing; }

bool follows_inputs(const Evidence& evidence) {
    return evidence.predictability && evidence.predictability->by_inputs >= kPredictable;
}

// At its fringe, a fault is too faint to tell by itself.
std::vector<Blame> blame_regions(std::span<Evidence> evidence, bool is_flattered) {
    std::vector<Blame> blames;
    for (Evidence& region : evidence) {
        bool is_near_noise = false;
        for (size_t worse = 0; worse < blames.size(); ++worse) {
            if (!err_in_step(evidence[worse], region)) continue;
            const CauseKind cause = blames[worse].causes()[0];
            is_near_noise = is_near_noise || cause == kNoise;
            if (cause == kMissingInput && unread_share(region) == 0) {
                region.predictability = evidence[worse].predictability;
            }
        }
        Blame& blame = blames.emplace_back(blame_region(region, is_flattered));
        if (is_near_noise) blame[kNoise] += std::exchange(blame[kOverfitting], 0) + std::exchange(blame[kUnknown], 0);
    }
    return blames;
}

CauseKind blame_frame(const Evidence& evidence, const Blame& blame, size_t row) {
    const double mm = evidence.model_mm[row], skinning_mm = evidence.skinning_mm[row];
    if (evidence.gaps[row]) {
        if (mm > kUnusual * expected_error(evidence, skinning_mm)) return kPosesNotCovered;
    } else if (evidence.training && mm > skinning_mm / 2 && unread_share(evidence) == 0) {
        const double usual_mm = median({evidence.model_mm.begin(), evidence.model_mm.end()});
        if (mm > kSpike * std::max(usual_mm, evidence.training->validation_mm)) return kNoise;
    }
    Blame others = blame;
    if (!evidence.gaps[row]) others[kPosesNotCovered] = 0;
    const CauseKind largest = others.causes()[0];
    return others.share(largest) > 0 ? largest : kUnknown;
}

}  // namespace supple::diagnosis
