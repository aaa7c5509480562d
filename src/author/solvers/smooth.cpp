#include "author/solvers/smooth.h"

#include "author/solvers/delta_mush.h"

namespace supple {
namespace {

constexpr double kUsualSmoothing = 0.02;

class Smooth final : public Solver {
public:
    Smooth(const Rig& rig, std::optional<double> smoothing)
        : skin_(rig),
          mush_(skin_.mesh(), static_cast<float>(smoothing.value_or(kUsualSmoothing * skin_.mesh().size))) {}

    void start(const Pose& pose, SolverState& /*state*/, std::span<Point> out) const override {
        PosedSkin posed = skin_.posed(pose);
        mush_.apply(posed);
        skin_.unweld(pose, posed, out);
    }

private:
    DualSkin skin_;
    DeltaMush mush_;
};

}  // namespace

std::unique_ptr<Solver> smooth_solver(const Rig& rig, std::optional<double> smoothing) {
    return std::make_unique<Smooth>(rig, smoothing);
}

}  // namespace supple
