#include <algorithm>

#include "learn/compress/compress.h"
#include "learn/kinds/kind.h"
#include "learn/model_file.h"

namespace supple::learn {
namespace {

// Of the budget, for the gated layers. The rest goes to latents, mixing and shapes, by their measured worth.
constexpr double kLayerShare = 0.11;

// Narrow shapes take as long to play as wide ones. With more bytes a vertex than this, they gain too little for that.
constexpr size_t kTightBytes = 35;

bool may_narrow(const Job& job) {
    size_t vertices = 0;
    for (const Subspace& patch : job.examples.patches) vertices += patch.basis.cols() > 0 ? patch.vertices.size() : 0;
    const TrainOptions& options = job.options;
    return options.narrow_shapes.value_or(options.quality == Quality::kFinal || options.max_error ||
                                          job.max_bytes < kTightBytes * vertices);
}

// Small networks for overlapping regions, and shapes for each patch.
class DefaultModel final : public Fitted {
public:
    void fit(const Job& job, const Teacher& teacher, FitReport& report) override {
        const size_t spare_bytes = job.max_bytes - std::min(job.max_bytes, least_model_bytes(job.rig, job.examples));
        const auto layer_bytes = static_cast<size_t>(kLayerShare * static_cast<double>(spare_bytes));
        driver_ = fit_driver(job.rig, job.examples, layer_bytes, teacher, job.progress);
        report = {driver_.curve, driver_.regions.size(), driver_.vertex_errors};
    }

    std::string pack(const Job& job) const override {
        return compress(job.rig, job.examples, driver_, job.max_bytes, may_narrow(job), job.progress);
    }

    void pass(Archive& archive) override { archive(driver_); }

private:
    Driver driver_;
};

size_t default_bytes(const Rig& rig) { return std::max<size_t>(400'000, 75 * rig.rest.size()); }

}  // namespace

ModelKind default_kind() { return {"default", create<DefaultModel>, default_bytes, true, RotationInput::kVector}; }

}  // namespace supple::learn
