#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "learn/morphs/mesh_network.h"
#include "learn/morphs/pack_morphs.h"

namespace supple::learn {
namespace {

constexpr Index kUsualMostShapes = 192;
constexpr double kUsualAccuracy = 0.995;

// For one shape, two, and so on: the share of the deltas' RMS that they remove.
std::vector<double> accuracies_of(const Components& components) {
    std::vector<double> accuracies;
    double left = components.total.training;
    for (const float strength : components.strengths) {
        left = std::max(0.0, left - strength);
        accuracies.push_back(1 - std::sqrt(left / components.total.training));
    }
    return accuracies;
}

// Powers of two, the last, and the chosen count.
std::string table_of(const std::vector<double>& accuracies, size_t chosen, double rms_mm) {
    std::string table = fmt::format("{:>8}{:>11}{:>16}\n", "Shapes", "Accuracy", "RMS left, mm");
    for (size_t count = 1; count <= accuracies.size(); ++count) {
        if (!std::has_single_bit(count) && count != chosen && count != accuracies.size()) continue;
        const double accuracy = accuracies[count - 1];
        table += fmt::format("{:>8}{:>10.2f}%{:>#16.3g}{}\n", count, 100 * accuracy, (1 - accuracy) * rms_mm,
                             count == chosen ? "  chosen" : "");
    }
    return table;
}

// The fewest that reach the target, or else all.
Index choose_count(const Job& job, const Components& components, FitReport& report) {
    const double asked = job.options.morphs.target_accuracy;
    const std::vector<double> accuracies = report.series["shape_accuracies"] = accuracies_of(components);
    if (accuracies.empty()) return 0;
    const auto enough = std::ranges::lower_bound(accuracies, asked > 0 ? asked : kUsualAccuracy);
    const size_t count = std::min<size_t>(enough - accuracies.begin() + 1, accuracies.size());
    const double mm = job.examples.unit * job.rig.space.metres_per_unit * 1000;
    job.progress.tell(table_of(accuracies, count, std::sqrt(components.total.training) * mm));
    if (asked > 0 && enough == accuracies.end()) {
        report.findings.push_back(
            make_finding(Severity::kWarning, "accuracy_not_reached",
                         fmt::format("the accuracy is {:.4g}% with {}, not {:g}%", 100 * accuracies.back(),
                                     counted(count, "shape"), 100 * asked),
                         "", "Raise --max-shapes, or lower --target-accuracy."));
    }
    return static_cast<Index>(count);
}

// The shapes come first, from the deltas alone; then one network learns their weights.
class PrincipalShapesModel final : public MorphModel {
    MorphSet fit_morphs(const Job& job, const Teacher& teacher, FitReport& report) const override {
        const auto asked = static_cast<Index>(job.options.morphs.count);
        job.progress.begin("Finding principal shapes", 1);
        const Column vertex_weights = weights_by_size(job.examples);
        Components components =
            principal_components(job.examples, vertex_weights, asked > 0 ? asked : kUsualMostShapes, teacher.random(0));
        const Index count = choose_count(job, components, report);
        components.weights.conservativeResize(Eigen::NoChange, count);
        report.counts["shapes"] = count;

        MorphNetwork network = {all_controls(job.examples)};
        const Table features = learn_features(job, teacher, components, network.shipped, report);
        if (features.cols() == 0) return solve_morphs(job, {}, {}, vertex_weights);
        const Table fit = transposed_product(features, components.weights.topRows(features.rows()));
        ship_latents(features, solve(second_moments(features), fit / static_cast<float>(features.rows()), 1e-4F),
                     components.strengths.head(count).cwiseSqrt().cwiseInverse(), network.shipped);
        return solve_morphs(job, {network}, {}, vertex_weights);
    }
};

}  // namespace

ModelKind principal_shapes_kind() { return {"principal-shapes", create<PrincipalShapesModel>}; }

}  // namespace supple::learn
