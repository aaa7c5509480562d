#include "measure/diagnosis/compare.h"

#include <cmath>

#include "dataset/statistics.h"
#include "measure/diagnosis/diagnose.h"
#include "measure/model_errors.h"
#include "measure/timing.h"

namespace supple::diagnosis {
namespace {

constexpr size_t kTurns = 3, kTimedPoses = 1000;
// Of the next best error.
constexpr double kClearLead = 0.02;

// In turns, since a machine's speed drifts.
void time_models(const Dataset& data, std::span<const Player> players, std::vector<Contender>& models,
                 Progress& progress) {
    const std::vector<Pose> poses = poses_at(data.poses(), spread(data.frame_count(), kTimedPoses));
    std::vector<std::vector<double>> times(players.size()), ratios(players.size());
    progress.begin("Timing", kTurns * players.size());
    for (size_t turn = 0; turn < kTurns; ++turn) {
        for (size_t index = 0; index < players.size(); ++index) {
            const Timing timing = time_model(players[index], poses);
            times[index].push_back(timing.deform_us + timing.surface_us);
            ratios[index].push_back(times[index][turn] / times[0][turn]);
            progress.advance(1);
        }
    }
    for (size_t index = 0; index < players.size(); ++index) {
        models[index].deform_us = median(times[index]);
        models[index].time_ratio = median(ratios[index]);
    }
}

std::vector<size_t> best_regions(const Contender& model, const std::vector<Contender>& models) {
    std::vector<size_t> best;
    std::vector<double> leads;
    for (size_t region = 0; region < model.survey.regions.size(); ++region) {
        double next_mm = INFINITY;
        for (const Contender& other : models) {
            if (&other != &model) next_mm = std::min(next_mm, other.survey.regions[region].mean_mm);
        }
        leads.push_back(next_mm - model.survey.regions[region].mean_mm);
        if (leads.back() > kClearLead * next_mm) best.push_back(region);
    }
    std::ranges::stable_sort(best, std::greater(), [&](size_t region) { return leads[region]; });
    return best;
}

}  // namespace

Comparison compare(const Dataset& data, std::span<const Player> players, Progress& progress) {
    Comparison comparison{find_skin_regions(data.rig())};
    std::vector<Deformer> deformers = {skinning_alone(data.rig())};
    for (const Player& player : players) deformers.push_back(played_on(data, player));
    std::vector<Survey> surveys = survey(data, comparison.regions, deformers, progress);
    comparison.skinning = std::move(surveys[0]);
    const Controls controls(data.rig(), data.poses());
    for (size_t index = 0; index < players.size(); ++index) {
        comparison.models.push_back({players[index].byte_count(), std::move(surveys[index + 1]),
                                     measure_cross_talk(probe_of(players[index], controls, data.poses()), progress)});
    }
    for (Contender& model : comparison.models) model.best_regions = best_regions(model, comparison.models);
    time_models(data, players, comparison.models, progress);
    return comparison;
}

}  // namespace supple::diagnosis
