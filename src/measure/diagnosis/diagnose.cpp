#include "measure/diagnosis/diagnose.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "measure/model_errors.h"

namespace supple::diagnosis {
namespace {

constexpr size_t kWorstCount = 5, kMostFaults = 48;
// An error is a fault above this share of skinning's, and of the character's size.
constexpr double kRegionShare = 0.08, kFrameShare = 0.25, kSizeShare = 5e-5;
// Normals likewise.
constexpr double kNormalsShare = 0.25, kLeastDegrees = 2;
// Frames this near in time and in pose are one moment.
constexpr size_t kMomentFrames = 15;
constexpr float kMomentDistance = 0.5F;

template <class Key>
std::vector<size_t> largest_first(size_t count, Key key) {
    std::vector<size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), key);
    return order;
}

// Which errors are large enough to be faults.
struct Bar {
    const Diagnosis& measured;
    double least_mm;
    const TrainingRecord* flattering;  // if the clip was trained on

    // Where skinning is nearly right already, the model is held to its error over the whole character.
    double skinning_mm(size_t region) const {
        return std::max(measured.skinning.regions[region].mean_mm, measured.skinning.errors.mean_mm);
    }

    bool fails(size_t region) const {
        const RegionFigures &model = measured.model.regions[region], &skinning = measured.skinning.regions[region];
        if (model.normals_degrees > std::max(kLeastDegrees, kNormalsShare * skinning.normals_degrees)) return true;
        const double unseen_mm =
            flattering == nullptr ? 0 : training_errors(*flattering, measured.regions.list[region]).validation_mm;
        return std::max(model.mean_mm, unseen_mm) > std::max(least_mm, kRegionShare * skinning_mm(region));
    }

    bool fails(const Evidence& evidence, size_t row) const {
        const double unaided_mm = std::max<double>(evidence.skinning_mm[row], skinning_mm(evidence.region));
        return evidence.model_mm[row] > std::max(least_mm, kFrameShare * unaided_mm);
    }
};

bool are_one_moment(const Controls& controls, std::span<const Pose> poses, size_t first, size_t second) {
    if (std::max(first, second) - std::min(first, second) > kMomentFrames) return false;
    for (size_t control = 0; control < controls.count(); ++control) {
        const float apart = distance(controls.read(poses[first], control), controls.read(poses[second], control));
        if (apart > kMomentDistance) return false;
    }
    return true;
}

std::vector<size_t> choose_frames(const Survey& model, const Controls& controls, std::span<const Pose> poses) {
    std::vector<size_t> chosen;
    for (const size_t frame : largest_first(poses.size(), [&](size_t index) { return model.frames[index].mean_mm; })) {
        const auto repeats = [&](size_t worse) { return are_one_moment(controls, poses, worse, frame); };
        if (std::ranges::none_of(chosen, repeats)) chosen.push_back(frame);
        if (chosen.size() == kWorstCount) break;
    }
    return chosen;
}

std::vector<size_t> choose_regions(const Diagnosis& measured, const Bar& bar, std::span<const size_t> frames) {
    const Survey& model = measured.model;
    std::vector<size_t> chosen;
    const auto mean_mm = [&](size_t region) { return model.regions[region].mean_mm; };
    for (const size_t region : largest_first(model.regions.size(), mean_mm)) {
        const auto spoils = [&](size_t frame) { return model.frames[frame].worst_region == region; };
        if (chosen.size() < (bar.fails(region) ? kMostFaults : kWorstCount) || region == measured.worst_normals ||
            std::ranges::any_of(frames, spoils)) {
            chosen.push_back(region);
        }
    }
    return chosen;
}

bool was_mostly_trained_on(const Dataset& data, const TrainingRecord& record) {
    const auto seen =
        std::ranges::count_if(data.poses(), [&](const Pose& pose) { return record.was_trained_on(pose); });
    return 2 * static_cast<size_t>(seen) > data.frame_count();
}

// Gathers regions and frames under their causes. Each missing input is a cause of its own.
class CauseList {
public:
    CauseList(const Dataset& data, const Controls& controls, const Diagnosis& measured)
        : data_(data), controls_(controls), measured_(measured) {}

    void add_region(CauseKind kind, const Evidence& evidence, const Blame& blame) {
        const SkinRegion& region = measured_.regions.list[evidence.region];
        Cause& cause = entry(kind, {controls_, region, evidence, blame});
        cause.regions.push_back(evidence.region);
        const double whole = measured_.model.errors.mean_mm * static_cast<double>(data_.rig().rest.size());
        const double own =
            measured_.model.regions[evidence.region].mean_mm * static_cast<double>(region.vertices.size());
        if (whole > 0) cause.share += blame.share(kind) * own / whole;
    }

    void add_frame(CauseKind kind, const Evidence& evidence, const Blame& blame, size_t row, size_t frame) {
        const SkinRegion& region = measured_.regions.list[evidence.region];
        entry(kind, {controls_, region, evidence, blame, row, data_.describe_frame(frame)}).frames.push_back(frame);
    }

    std::vector<Cause> sorted() const {
        std::vector<Cause> causes;
        for (const auto& [key, cause] : causes_) causes.push_back(cause);
        // What can be acted on goes before what cannot.
        std::ranges::stable_sort(causes, std::greater(), [](const Cause& cause) {
            return std::pair(cause.kind != CauseKind::kUnknown, cause.share);
        });
        return causes;
    }

private:
    Cause& entry(CauseKind kind, const Case& shown) {
        const Advice advice = advise(kind, shown);
        const size_t input = kind == CauseKind::kMissingInput ? advice.controls.at(0) : 0;
        Cause& cause = causes_.try_emplace({kind, input}, Cause{.kind = kind, .advice = advice}).first->second;
        add_case(kind, shown, cause.advice);
        return cause;
    }

    const Dataset& data_;
    const Controls& controls_;
    const Diagnosis& measured_;
    std::map<std::pair<CauseKind, size_t>, Cause> causes_;
};

std::vector<Caveat> find_caveats(const Dataset& data, const FoundRecord& found, bool is_flattered) {
    std::vector<Caveat> caveats;
    const auto lacks_record = [&](const char* code, const char* problem) {
        caveats.push_back({code, fmt::format("{}, so too small a budget, overfitting and gaps in the training "
                                             "poses cannot be told.",
                                             problem)});
    };
    if (found.state == RecordState::kAbsent)
        lacks_record("record_absent", "No run folder beside the model records its training");
    if (found.state == RecordState::kStale)
        lacks_record("record_stale", "The run folder records the training of another model");
    if (found.state == RecordState::kUnreadable) {
        lacks_record("record_unreadable", "The run folder's record is damaged or from another version");
    }
    if (found.record && found.record->validation_frames == 0) {
        caveats.push_back({"no_validation", "Training held no frames out, so overfitting cannot be told."});
    } else if (found.record && is_flattered) {
        const std::vector<float>& mm = found.record->validation_mm;
        caveats.push_back({"clip_trained_on",
                           fmt::format("Most of these frames were trained on, which flatters the model: on the frames "
                                       "held out, its mean error was {:.3f} mm.",
                                       std::accumulate(mm.begin(), mm.end(), 0.0) / static_cast<double>(mm.size()))});
    }
    if (data.frame_count() < kLeastFramesToPredict) {
        caveats.push_back(
            {"few_frames", fmt::format("With fewer than {} frames, a missing input or noise cannot be told.",
                                       kLeastFramesToPredict)});
    }
    return caveats;
}

}  // namespace

Probe probe_of(const Player& player, const Controls& controls, std::span<const Pose> poses) {
    return {controls, [&player](const Pose& pose, std::span<Point> out) { player.deltas(pose, out); },
            player.model().delta_stage(), poses};
}

Diagnosis survey_alone(const Dataset& data, const Deformer& model, Progress& progress) {
    const Rig& rig = data.rig();
    Diagnosis result{find_skin_regions(rig)};
    std::vector<Survey> surveys = survey(data, result.regions, {skinning_alone(rig), model}, progress);
    result.skinning = std::move(surveys[0]);
    result.model = std::move(surveys[1]);
    const std::vector<RegionFigures>& figures = result.model.regions;
    result.worst_normals =
        largest_first(figures.size(), [&](size_t region) { return figures[region].normals_degrees; })[0];
    return result;
}

Diagnosis diagnose(const Dataset& data, const Player& player, const FoundRecord& found, Progress& progress) {
    const Rig& rig = data.rig();
    Diagnosis result = survey_alone(data, played_on(data, player), progress);
    const TrainingRecord* record = found.record ? &*found.record : nullptr;
    const bool is_flattered = record != nullptr && was_mostly_trained_on(data, *record);
    const Bar bar{result, kSizeShare * size_of(rig) * mm_per_unit(rig), is_flattered ? record : nullptr};
    const Controls controls(rig, data.poses());
    const Probe probe = probe_of(player, controls, data.poses());
    const std::vector<size_t> frames = choose_frames(result.model, controls, data.poses());
    const std::vector<size_t> regions = choose_regions(result, bar, frames);
    Gathered gathered = gather_evidence(
        {data, player, probe, result.regions, record, result.model.errors.vertex_mm, regions, frames}, progress);
    result.cross_talk = gathered.cross_talk;

    const std::vector<Blame> blames = blame_regions(gathered.evidence, is_flattered);
    CauseList causes(data, controls, result);
    for (const Evidence& evidence : gathered.evidence) {
        RegionVerdict verdict{evidence.region, blames[result.worst_regions.size()]};
        if (bar.fails(evidence.region)) verdict.causes = verdict.blame.causes();
        for (const CauseKind kind : verdict.causes) causes.add_region(kind, evidence, verdict.blame);
        result.worst_regions.push_back(verdict);
    }
    for (const size_t frame : frames) {
        const auto place = std::ranges::find(regions, result.model.frames[frame].worst_region) - regions.begin();
        const Evidence& evidence = gathered.evidence[place];
        const Blame& blame = result.worst_regions[place].blame;
        const size_t row = evidence.even_frames + result.worst_frames.size();
        FrameVerdict& verdict = result.worst_frames.emplace_back(FrameVerdict{frame});
        if (!bar.fails(evidence, row) && !bar.fails(evidence.region)) continue;
        causes.add_frame(verdict.cause.emplace(blame_frame(evidence, blame, row)), evidence, blame, row, frame);
    }
    result.causes = causes.sorted();
    result.caveats = find_caveats(data, found, is_flattered);
    return result;
}

}  // namespace supple::diagnosis
