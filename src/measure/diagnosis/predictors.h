#pragma once

#include <memory>
#include <set>

#include "measure/diagnosis/error_samples.h"

namespace supple::diagnosis {

constexpr size_t kLeastFramesToPredict = 40;

// Shares of a region's squared error that the pose predicts, on frames that the prediction was not fitted to.
struct Predictability {
    struct Predictor {
        size_t control = 0;
        double share = 0;
    };
    double by_inputs = 0;           // by controls that the model reads there
    std::vector<Predictor> unread;  // what others add, the strongest first; only those that add much
};

// For each control, whether the model reads it at each of a sample's vertices.
using ReadMap = std::vector<std::vector<bool>>;

// Fits a small polynomial in each control to an error.
class Predictors {
public:
    // Uses the first `frames` poses, which are in the order of time.
    Predictors(const Readings& readings, size_t frames);
    ~Predictors();

    // `joints` are the bones that bend the sample's skin. Safe from several threads.
    Predictability explain(const ErrorSample& sample, const ReadMap& reads, const std::set<size_t>& joints) const;

private:
    struct Fits;
    std::unique_ptr<Fits> fits_;
};

}  // namespace supple::diagnosis
