#include "measure/diagnosis/advice.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"

namespace supple::diagnosis {
namespace {

constexpr std::array<std::pair<const char*, const char*>, kCauseKinds.size()> kNames = {{
    {"poses_not_covered", "poses not covered"},
    {"missing_input", "a missing input"},
    {"budget_too_small", "too small a budget"},
    {"overfitting", "overfitting"},
    {"noisy_data", "noise in the data"},
    {"cause_unknown", "unknown"},
}};

std::string names_of(const Controls& controls, std::span<const size_t> chosen) {
    std::vector<std::string> names;
    for (const size_t control : chosen) names.push_back(printable(controls.name(control)));
    return listed(names, 5);
}

// The widest gap of the control, or the combination, whose frames hold the most error.
Gap main_gap(const Evidence& evidence) {
    std::map<std::optional<size_t>, std::pair<double, Gap>> kinds;
    for (size_t row = 0; row < evidence.even_frames; ++row) {
        const std::optional<Gap>& gap = evidence.gaps[row];
        if (!gap) continue;
        auto& [mm, widest] = kinds[gap->control];
        mm += evidence.model_mm[row];
        if (gap->excess.size >= widest.excess.size) widest = *gap;
    }
    return std::ranges::max_element(kinds, {}, [](const auto& kind) { return kind.second.first; })->second.second;
}

std::string coverage_remedy(const Controls& controls, std::span<const size_t> chosen) {
    return fmt::format("Add training poses that move {} as this clip does, or train on this clip too.",
                       names_of(controls, chosen));
}

Advice on_coverage(const Case& shown, const std::string& region) {
    const Evidence& evidence = shown.evidence;
    const Gap gap = shown.row ? evidence.gaps[*shown.row].value_or(Gap{}) : main_gap(evidence);
    Advice advice{.controls = gap.control ? std::vector{*gap.control} : evidence.drivers};
    const std::string names = names_of(shown.controls, advice.controls);
    if (shown.row) {
        advice.evidence =
            fmt::format("In {}, {} is off by {:.3f} mm", shown.frame, region, evidence.model_mm[*shown.row]);
    } else {
        advice.evidence = fmt::format("{} is off by {:.3f} mm in the {:.0f}% of frames that training does not cover",
                                      region, shown.blame.gap_mm, std::ceil(100 * shown.blame.gap_share));
        if (shown.blame.expected_mm > 0)
            advice.evidence += fmt::format(", where {:.3f} is usual", shown.blame.expected_mm);
    }
    advice.evidence += gap.control ? fmt::format(". {} is {}{}.", names, shown.row ? "" : "up to ", gap.excess.text)
                                   : fmt::format(". Training never has {} posed so at once.", names);
    advice.remedy = coverage_remedy(shown.controls, advice.controls);
    return advice;
}

Advice on_missing_input(const Case& shown, const std::string& region) {
    Advice advice;
    double share = 0;
    for (const auto& predictor : shown.evidence.predictability.value_or(Predictability{}).unread) {
        advice.controls.push_back(predictor.control);
        share += predictor.share;
    }
    const std::string names = names_of(shown.controls, advice.controls);
    const bool is_one = advice.controls.size() == 1;
    const char* them = is_one ? "it" : "them";
    advice.evidence = fmt::format("{} {} {:.0f}% of the error in {}, but the model does not read {} there.", names,
                                  is_one ? "predicts" : "predict", 100 * std::min(share, 1.0), region, them);
    advice.remedy =
        fmt::format("Train with {} among the inputs there. If nothing excluded {}, add poses that move {} {}.", names,
                    them, them, shown.evidence.training ? "more" : "more, or raise --max-size");
    return advice;
}

Advice on_budget(const Case& shown, const std::string& region) {
    const TrainingErrors training = shown.evidence.training.value_or(TrainingErrors{});
    std::string evidence = fmt::format("Even on training frames, {} is off by {:.3f} mm", region, training.training_mm);
    if (training.uncompressed_mm && *training.uncompressed_mm < 0.9 * training.training_mm) {
        evidence += fmt::format(", against {:.3f} before compression.", *training.uncompressed_mm);
    } else {
        evidence += ", and that error follows the pose, so it can be learnt.";
    }
    return {evidence, "Train again with a larger --max-size."};
}

Advice on_overfitting(const Case& shown, const std::string& region) {
    const TrainingErrors training = shown.evidence.training.value_or(TrainingErrors{});
    return {fmt::format("{} is off by {:.3f} mm on training frames, but {:.3f} on those held out.", region,
                        training.training_mm, training.validation_mm),
            "Train on more poses, and more varied ones. More bytes will not help."};
}

Advice on_noise(const Case& shown, const std::string& region) {
    const Evidence& evidence = shown.evidence;
    if (shown.row && evidence.training) {
        return {
            fmt::format("In {}, {} is off by {:.3f} mm in a pose like those trained on, against {:.3f} on "
                        "validation frames.",
                        shown.frame, region, evidence.model_mm[*shown.row], evidence.training->validation_mm),
            "Look at that frame of the cache. If it pops, simulate it again or leave it out with --exclude-frames."};
    }
    std::string sign = "No bone or curve predicts the error in " + region;
    if (twins_disagree(evidence)) {
        sign = fmt::format("The cache gives {} different shapes in frames with the same pose", region);
    } else if (is_rough(evidence)) {
        sign += ", and it jumps from vertex to vertex";
    } else if (evidence.training) {
        sign += fmt::format(", and neither compression nor too few poses explain it ({:.3f} mm on training frames)",
                            evidence.training->training_mm);
    }
    return {
        sign + ".",
        "Let the simulation settle in each pose, without jiggle or jitter, and export every control that drives it."};
}

Advice on_unknown(const Case& shown, const std::string& region) {
    const Evidence& evidence = shown.evidence;
    if (!evidence.predictability) {
        return {fmt::format("Too few frames show what the error in {} follows.", region),
                fmt::format("Evaluate at least {} frames.", kLeastFramesToPredict)};
    }
    if (!evidence.training) {
        return {fmt::format("The error in {} shows no sign of poses out of range, a missing input or noise.", region),
                "Put the run folder that training wrote beside the model, or train again."};
    }
    if (follows_inputs(evidence)) {
        return {fmt::format("The error in {} follows the pose, but is far above the {:.3f} mm of validation frames, "
                            "in poses like those trained on.",
                            region, evidence.training->validation_mm),
                "Check that this cache comes from the same setup as those trained on. If so, train on this clip too."};
    }
    return {fmt::format("{} is off by {:.3f} mm even on training frames, and no single bone or curve predicts how.",
                        region, evidence.training->training_mm),
            "Train a larger model. If the error stays, the cache holds motion that the pose does not decide."};
}

}  // namespace

const char* code_of(CauseKind kind) { return kNames[static_cast<size_t>(kind)].first; }
const char* name_of(CauseKind kind) { return kNames[static_cast<size_t>(kind)].second; }

Advice advise(CauseKind kind, const Case& shown) {
    constexpr std::array kAdvisers = {on_coverage, on_missing_input, on_budget, on_overfitting, on_noise, on_unknown};
    return kAdvisers[static_cast<size_t>(kind)](shown, printable(shown.region.name));
}

void add_case(CauseKind kind, const Case& shown, Advice& advice) {
    if (kind != CauseKind::kPosesNotCovered) return;
    for (const size_t control : advise(kind, shown).controls) {
        if (std::ranges::count(advice.controls, control) == 0) advice.controls.push_back(control);
    }
    advice.remedy = coverage_remedy(shown.controls, advice.controls);
}

std::string listed(std::span<const std::string> names, size_t most) {
    const size_t shown = names.size() > most + 1 ? most : names.size();
    std::string text;
    for (size_t index = 0; index < shown; ++index) {
        if (index > 0) text += index + 1 == names.size() ? " and " : ", ";
        text += names[index];
    }
    return shown < names.size() ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

}  // namespace supple::diagnosis
