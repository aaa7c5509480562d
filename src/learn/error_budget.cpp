#include "learn/error_budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "measure/model_errors.h"

namespace supple::learn {
namespace {

// The search ends once the size or the error is known this closely.
constexpr double kCloseEnough = 0.02;
constexpr int kMostRounds = 10;
// Networks sized for a budget this many times the final one waste bytes, and are trained again.
constexpr double kWastefulFit = 1.3;
constexpr int kMostFits = 3;
// The budget grows by the first factor for as long as the error falls by the second.
constexpr double kGrowth = 2.5;
constexpr double kLeastFall = 0.93;

struct Trial {
    size_t budget = 0;
    std::string bytes;
    double mm = 0;

    double size() const { return static_cast<double>(bytes.size()); }
};

class Search {
public:
    Search(const ErrorBudget& budget, const Dataset& data, Training& training, Progress& progress)
        : budget_(budget), data_(data), training_(training), progress_(progress) {}

    bool meets(const Trial& trial) const { return trial.mm <= budget_.mm; }

    Trial fit(size_t bytes) const {
        training_.fit(bytes, progress_);
        return pack(bytes);
    }

    // From a trial of the last fit that meets the budget. Error goes roughly as a power of the size.
    Trial shrink(Trial high) const {
        Trial low = {training_.least_bytes()};
        for (int round = 0; round < kMostRounds && high.mm < budget_.mm * (1 - kCloseEnough / 2); ++round) {
            const double span = std::log(high.size() / static_cast<double>(low.budget));
            if (span < kCloseEnough) break;
            const double slope = low.mm > 0 ? std::log(low.mm / std::max(high.mm, 1e-9)) / span : 1;
            const double step = std::log(budget_.mm * (1 - kCloseEnough / 4) / std::max(high.mm, 1e-9)) / slope;
            Trial trial = pack(static_cast<size_t>(high.size() / std::exp(std::clamp(step, span / 200, span * 0.9))));
            if (trial.bytes.size() > trial.budget) return meets(trial) ? trial : high;
            (meets(trial) ? high : low) = std::move(trial);
        }
        return high;
    }

    Error failure(const Trial& best, bool is_capped) const {
        const char* figure = budget_.is_p99 ? "p99" : "mean";
        return {"error_not_reached", fmt::format("no model keeps its {} error within {:g} mm", figure, budget_.mm),
                fmt::format("On the validation frames, the best has {:.3g} mm, in {} bytes.", best.mm, best.size()),
                is_capped ? "Raise --max-size or --max-error."
                          : "More bytes would hardly help. Add poses, give --quality final, or raise --max-error."};
    }

private:
    Trial pack(size_t bytes) const {
        Trial trial = {bytes, training_.pack(bytes, progress_)};
        const Player player(trial.bytes, "the model", training_.rig());
        const ErrorFigures figures = measure_sample(data_, training_.validation_frames(), player, progress_).model;
        trial.mm = budget_.is_p99 ? figures.p99_mm : figures.mean_mm;
        return trial;
    }

    ErrorBudget budget_;
    const Dataset& data_;
    Training& training_;
    Progress& progress_;
};

}  // namespace

TrainedModel smallest_within(const ErrorBudget& budget, const Dataset& data, Training& training, Progress& progress) {
    const Search search(budget, data, training, progress);
    const bool refits = training.kind().default_bytes != nullptr;
    const std::optional<size_t> cap = training.options().max_bytes;
    Trial trial = search.fit(training.usual_bytes());
    while (!search.meets(trial)) {
        if (!refits || cap) throw search.failure(trial, cap.has_value());
        Trial larger = search.fit(static_cast<size_t>(kGrowth * static_cast<double>(trial.budget)));
        if (!search.meets(larger) && larger.mm > kLeastFall * trial.mm)
            throw search.failure(larger.mm < trial.mm ? larger : trial, false);
        trial = std::move(larger);
    }

    TrainedModel best;
    for (int fits = 1; search.meets(trial); ++fits) {
        const auto fitted_for = static_cast<double>(trial.budget);
        trial = search.shrink(std::move(trial));
        if (fits > 1 && trial.bytes.size() >= best.bytes.size()) break;
        training.options().max_bytes = trial.budget;
        training.save(trial.bytes);
        best = training.describe(trial.bytes, cap.value_or(kAnySize));
        if (!refits || fits == kMostFits || fitted_for < kWastefulFit * trial.size()) break;
        trial = search.fit(trial.bytes.size());
    }
    return best;
}

}  // namespace supple::learn
