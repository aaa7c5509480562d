#include "learn/morphs/mesh_network.h"
#include "learn/morphs/pack_morphs.h"

namespace supple::learn {
namespace {

constexpr Index kUsualMorphs = 192;

// One network weighs all morphs, which are those that it can predict best.
class GlobalModel final : public MorphModel {
    MorphSet fit_morphs(const Job& job, const Teacher& teacher, FitReport& report) const override {
        const auto asked = static_cast<Index>(job.options.morphs.count);
        const Column vertex_weights = weights_by_size(job.examples);
        const MorphNetwork network = {
            all_controls(job.examples),
            learn_latents(job, teacher, vertex_weights, asked > 0 ? asked : kUsualMorphs, report)};
        report.counts["morphs"] = network.morph_count();
        return solve_morphs(job, {network}, {}, vertex_weights);
    }
};

}  // namespace

ModelKind global_kind() { return {"global", create<GlobalModel>}; }

}  // namespace supple::learn
