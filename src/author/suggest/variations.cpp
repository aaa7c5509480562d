#include "author/suggest/variations.h"

#include <algorithm>

#include "author/posing/draws.h"
#include "base/parallel.h"

namespace supple {
namespace {

// Of the difference between two frames.
constexpr float kShift = 0.4F;
constexpr size_t kLeastCount = 2000, kPerJoint = kJointAttributes.size();

}  // namespace

Variations vary(const Posable& posable, std::span<const Pose> game, uint64_t seed) {
    std::vector<Values> played(game.size());
    parallel_for(game.size(), [&](size_t frame) {
        Values& values = played[frame] = posable.values(game[frame]);
        std::ranges::copy(game[frame].curves, values.data() + posable.first_curve());
        for (size_t first = 0; first < posable.first_curve(); first += kPerJoint) {
            if (posable.joints()[first / kPerJoint].carries_all)
                std::copy_n(&posable.neutral()[first], kPerJoint, &values[first]);
        }
    });
    Values least = played[0], most = least;
    for (const Values& values : played) {
        for (size_t index = posable.first_curve(); index < values.size(); ++index) {
            least[index] = std::min(least[index], values[index]);
            most[index] = std::max(most[index], values[index]);
        }
    }

    Draws draws(seed);
    const auto drawn = [&] { return &played[static_cast<size_t>(draws.share() * static_cast<double>(played.size()))]; };
    Variations varied = {std::vector<Values>(std::max(game.size(), kLeastCount))};
    for (size_t frame = 0; Values & values : varied.values) {
        values = played[frame++ % played.size()];
        std::array<const Values*, 2> ends{};
        for (size_t index = 0; index < values.size(); ++index) {
            const bool is_curve = index >= posable.first_curve();
            if (is_curve || index % kPerJoint == 0) ends = {drawn(), drawn()};
            values[index] += kShift * ((*ends[0])[index] - (*ends[1])[index]);
            // A control may mean nothing outside its range.
            if (is_curve) values[index] = std::clamp(values[index], least[index], most[index]);
        }
    }
    varied.poses.resize(varied.values.size());
    parallel_for(varied.poses.size(), [&](size_t frame) {
        const Values& values = varied.values[frame];
        varied.poses[frame] = {posable.pose(values).skinning,
                               {values.data() + posable.first_curve(), values.data() + values.size()}};
    });
    return varied;
}

Values assemble(const Posable& posable, const Variations& variations, std::span<const size_t> donors) {
    Values values = posable.neutral();
    for (size_t index = 0; index < values.size(); ++index) {
        const size_t control = index < posable.first_curve() ? posable.joints()[index / kPerJoint].bone
                                                             : donors.size() - (values.size() - index);
        values[index] = variations.values[donors[control]][index];
    }
    return values;
}

}  // namespace supple
