#include "author/posing/sampling.h"

#include <fmt/core.h>

#include <cmath>
#include <glm/common.hpp>

#include "author/posing/draws.h"

namespace supple {
namespace {

constexpr int kMostTries = 1000;

// Each mover visits every sixty-fourth of its range once in sixty-four moves: a Latin hypercube, which stays well
// spread wherever the list of poses is cut.
class Strata {
public:
    double next(Draws& draws) {
        if (left_.empty()) left_ = draws.order(kCount);
        const double share = (left_.back() + draws.share()) / kCount;
        left_.pop_back();
        return share;
    }

private:
    static constexpr size_t kCount = 64;
    std::vector<uint32_t> left_;
};

void add_sweeps(const PoseSpace& space, size_t steps, std::vector<Values>& poses) {
    for (const Mover& mover : space.movers) {
        for (size_t step = 0; step < steps; ++step) {
            const double share = steps == 1 ? 1 : static_cast<double>(step) / static_cast<double>(steps - 1);
            PoseSpace::set(mover, share, poses.emplace_back(space.usual));
        }
    }
}

}  // namespace

Sampled sample_poses(const PoseSpace& space, const Values& rest, const Sampling& sampling,
                     const std::function<bool(const Values&)>& refuses) {
    const size_t fixed = (sampling.rest_first ? 1 : 0) + sampling.sweep_steps * space.movers.size();
    if (fixed > sampling.count) {
        throw Error("too_few_poses", fmt::format("{} poses cannot hold the sweeps", sampling.count),
                    fmt::format("Those of {} controls take {}.", space.movers.size(), fixed),
                    "Raise --count, or sweep in fewer steps.");
    }
    Sampled sampled;
    if (sampling.rest_first) sampled.poses.push_back(rest);
    add_sweeps(space, sampling.sweep_steps, sampled.poses);

    Draws draws(sampling.seed);
    std::vector<Strata> strata(space.movers.size());
    const auto draw = [&] {
        const auto active =
            static_cast<size_t>(sampling.active_share * static_cast<double>(strata.size()) + draws.share());
        const std::vector<uint32_t> order = draws.order(strata.size());
        Values values = space.usual;
        for (const uint32_t mover : std::span(order).first(active))
            PoseSpace::set(space.movers[mover], strata[mover].next(draws), values);
        return values;
    };
    while (sampled.poses.size() < sampling.count) {
        Values& pose = sampled.poses.emplace_back(draw());
        int tries = 1;
        for (; refuses && refuses(pose); ++tries) {
            if (tries == kMostTries) {
                throw Error("poses_collide",
                            fmt::format("limbs pass through each other in {} poses running", kMostTries), "",
                            "Narrow the ranges, lower --active, or leave out --no-collisions.");
            }
            pose = draw();
        }
        sampled.redrawn += tries > 1 ? 1 : 0;
    }
    return sampled;
}

void Sequence::add(const Values& pose, size_t transition, size_t hold) {
    const Values from = frames.empty() ? pose : frames.back();
    const size_t steps = frames.empty() ? 0 : transition;
    for (size_t step = 1; step <= steps; ++step) {
        const float eased = glm::smoothstep(0.0F, static_cast<float>(steps + 1), static_cast<float>(step));
        Values& between = frames.emplace_back(from);
        for (size_t i = 0; i < between.size(); ++i) between[i] = std::lerp(from[i], pose[i], eased);
    }
    frames.insert(frames.end(), hold + 1, pose);
    train_on.push_back(frames.size() - 1);
}

}  // namespace supple
