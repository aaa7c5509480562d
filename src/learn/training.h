#pragma once

#include <memory>
#include <vector>

#include "learn/kinds/kind.h"
#include "learn/train.h"

namespace supple::learn {

// A model of any kind between its examples and its file. It can be fitted and packed again for other budgets.
class Training {
public:
    // The dataset must outlive it.
    Training(const Dataset& data, const TrainOptions& options, Progress& progress);
    // The training that gave `model`, from its run folder. Throws Error.
    Training(std::string_view model, const std::filesystem::path& folder);

    const ModelKind& kind() const { return find_kind(options_.kind); }
    const Rig& rig() const { return rig_; }
    TrainOptions& options() { return options_; }
    std::vector<size_t> validation_frames() const;

    // The user's budget, or else the kind's, or else kAnySize.
    size_t usual_bytes() const;
    size_t least_bytes() const;

    void fit(size_t max_bytes, Progress& progress);
    // At most `max_bytes`, or else the smallest that the kind can make.
    std::string pack(size_t max_bytes, Progress& progress) const;
    // Keeps the last fit in the run folder, as the source of `model`.
    void save(std::string_view model);
    // Throws Error if `bytes` pass `max_bytes`.
    TrainedModel describe(std::string bytes, size_t max_bytes) const;

private:
    size_t lower_bytes() const;
    Job job(size_t part, size_t max_bytes, Progress& progress) const;
    // False if loading, and the examples are gone.
    bool pass_parts(Archive& archive);

    const Dataset* data_ = nullptr;  // unless it came from a run folder
    Rig rig_;
    TrainOptions options_;
    RunFolder run_;
    std::vector<Examples> parts_;
    std::vector<std::unique_ptr<Fitted>> models_;  // for each part
    std::vector<FitReport> reports_;               // likewise
    Findings findings_;
};

}  // namespace supple::learn
