#include "author/suggest/choose.h"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "author/posing/draws.h"
#include "base/parallel.h"

namespace supple {
namespace {

using namespace diagnosis;
using Column = Eigen::ArrayXf;  // a number for each of the game's frames

constexpr size_t kCandidates = 16, kMostPoses = 5000;

// Controls that are taken from one frame, and the stakes that they have a part in.
struct Limb {
    std::vector<size_t> controls, stakes;
};

class Gaps {
public:
    Gaps(std::span<const Stake> stakes, const Readings& game)
        : stakes_(stakes),
          game_(game),
          numbers_(game.size()),
          gaps_(stakes.size(), Column::Constant(frames(), INFINITY)) {
        for (size_t control = 0; control < game.size(); ++control) {
            for (size_t number = 0; number < std::tuple_size_v<Reading>; ++number) {
                const Column values =
                    Column::NullaryExpr(frames(), [&](Eigen::Index frame) { return game[control][frame][number]; });
                if (values.maxCoeff() - values.minCoeff() > 1e-3F) numbers_[control].emplace_back(number, values);
            }
        }
    }

    Eigen::Index frames() const { return std::ssize(game_[0]); }

    Column sum(std::span<const size_t> stakes) const {
        Column total = Column::Zero(frames());
        for (const size_t stake : stakes) total += gaps_[stake];
        return total;
    }

    // What a pose would leave of these stakes' gaps.
    double left_by(const Readings& source, const Donors& pose, std::span<const size_t> stakes) const {
        double left = 0;
        std::vector<Column> squares(game_.size());
        for (const size_t stake : stakes) left += distances(source, pose, stake, squares).min(gaps_[stake]).sum();
        return left;
    }

    void add(const Readings& source, const Donors& pose, std::span<const size_t> stakes) {
        std::vector<Column> squares(game_.size());
        for (const size_t stake : stakes) gaps_[stake] = distances(source, pose, stake, squares).min(gaps_[stake]);
    }

private:
    // `squares` keeps each control's squared distances, for the next stake.
    Column distances(const Readings& source, const Donors& pose, size_t stake, std::vector<Column>& squares) const {
        Column total = Column::Zero(frames());
        for (const auto& [control, weight] : stakes_[stake].weights) {
            if (squares[control].size() == 0) {
                const Reading& reading = source[control][pose[control]];
                Reading still = reading;
                for (const auto& moving : numbers_[control]) still[moving.first] = game_[control][0][moving.first];
                squares[control].setConstant(frames(), std::pow(distance(still, game_[control][0]), 2.0F));
                for (const auto& [number, values] : numbers_[control])
                    squares[control] += (values - reading[number]).square();
            }
            total += weight * weight * squares[control];
        }
        return total.sqrt();
    }

    std::span<const Stake> stakes_;
    const Readings& game_;
    std::vector<std::vector<std::pair<size_t, Column>>> numbers_;  // for each control, those that the game moves
    std::vector<Column> gaps_;                                     // for each stake, to the nearest pose
};

// The whole character, then each branch where the skeleton forks, from the trunk outwards, and then the curves.
std::vector<Limb> find_limbs(const Controls& controls, std::span<const Stake> stakes) {
    const std::vector<Bone>& bones = controls.rig().bones;
    std::vector<std::vector<bool>> members = {std::vector(controls.count(), true)};
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        if (std::ranges::count(bones, bones[bone].parent, &Bone::parent) > 1)
            members.emplace_back(controls.branch(bone)).resize(controls.count());
    }
    members.emplace_back(bones.size()).resize(controls.count(), true);
    std::vector<Limb> limbs;
    for (const std::vector<bool>& is_member : members) {
        Limb limb;
        for (size_t control = 0; control < is_member.size(); ++control) {
            if (is_member[control]) limb.controls.push_back(control);
        }
        for (size_t stake = 0; stake < stakes.size(); ++stake) {
            if (std::ranges::any_of(stakes[stake].weights, [&](const auto& weight) { return is_member[weight.first]; }))
                limb.stakes.push_back(stake);
        }
        if (!limb.stakes.empty()) limbs.push_back(std::move(limb));
    }
    return limbs;
}

// Tries the limb as it is in some frames, which are drawn by the size of their gaps.
void improve(const Gaps& gaps, const Readings& game, const Limb& limb, Draws& draws, Donors& pose) {
    Column chances = gaps.sum(limb.stakes).square();
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    std::vector candidates(kCandidates + 1, pose);
    for (Donors& candidate : std::span(candidates).subspan(1)) {
        const double drawn = draws.share() * chances[chances.size() - 1];
        const size_t frame = std::upper_bound(chances.begin(), chances.end() - 1, drawn) - chances.begin();
        for (const size_t control : limb.controls) candidate[control] = frame;
    }
    std::vector<double> left(candidates.size());
    parallel_for(left.size(), [&](size_t index) { left[index] = gaps.left_by(game, candidates[index], limb.stakes); });
    pose = candidates[std::ranges::min_element(left) - left.begin()];
}

}  // namespace

Suggestion choose_poses(const Controls& controls, std::span<const Stake> stakes, const Readings& poses,
                        const Readings& game, size_t count, uint64_t seed, Progress& progress) {
    const std::vector<Limb> limbs = find_limbs(controls, stakes);
    if (limbs.empty()) return {};
    const std::vector<size_t>& all = limbs[0].stakes;
    Gaps gaps(stakes, game);
    for (const size_t pose : spread(poses[0].size(), kMostPoses)) gaps.add(poses, Donors(controls.count(), pose), all);
    const double at_first = gaps.sum(all).sum();
    Suggestion suggestion;
    Draws draws(seed);
    progress.begin("Choosing poses", count);
    while (suggestion.poses.size() < count && at_first > 0 && suggestion.gap_left > 1e-3) {
        Donors& pose = suggestion.poses.emplace_back(controls.count());
        for (const Limb& limb : limbs) improve(gaps, game, limb, draws, pose);
        gaps.add(game, pose, all);
        suggestion.gap_left = gaps.sum(all).sum() / at_first;
        progress.advance(1);
    }
    return suggestion;
}

}  // namespace supple
