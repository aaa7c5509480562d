#include "author/posing/random_motion.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <utility>

#include "author/posing/draws.h"
#include "scene/bounds.h"

namespace supple {
namespace {

constexpr double kQuickestSeconds = 0.3, kSlowestSeconds = 1.5;
// Of the character as a whole, in its own sizes and in radians.
constexpr double kMostSpeed = 1, kMostBob = 0.05, kMostTurnRate = 2.5;

// Calls begin() before each move, and set(frame, how far through its move that is) for every frame.
template <class Begin, class Set>
void for_each_move(size_t count, double frames_per_second, Draws& draws, Begin begin, Set set) {
    for (size_t first = 0; first < count;) {
        const double seconds = std::lerp(kQuickestSeconds, kSlowestSeconds, draws.share());
        const double length = std::max(2.0, std::round(seconds * frames_per_second));
        begin();
        const size_t end = std::min(count, first + static_cast<size_t>(length));
        for (size_t frame = first; frame < end; ++frame)
            set(frame, glm::smoothstep(0.0, length, static_cast<double>(frame - first)));
        first = end;
    }
}

// Smooth, from 0, and between -1 and 1.
std::vector<double> wander(const Sampling& sampling, double frames_per_second, Draws& draws) {
    std::vector<double> values(sampling.count);
    double from = 0, to = 0;
    for_each_move(
        values.size(), frames_per_second, draws,
        [&] { from = std::exchange(to, draws.share() < sampling.active_share ? 2 * draws.share() - 1 : 0); },
        [&](size_t frame, double eased) { values[frame] = std::lerp(from, to, eased); });
    return values;
}

void move_root(const Posable& posable, const Sampling& sampling, double frames_per_second, Draws& draws,
               std::vector<Values>& frames) {
    const auto root = std::ranges::find_if(posable.joints(), &Joint::carries_all);
    if (root == posable.joints().end()) return;
    const Rig& rig = posable.scene().rig;
    const Bounds bounds = bounds_of(rig.rest);
    const double size = glm::distance(bounds.low, bounds.high);
    const Matrix from_y_up = change_of_space({rig.space.metres_per_unit}, rig.space);
    const glm::dvec3 up(from_y_up[1]), pivot(posable.bind_matrix(*root)[3]);
    const auto next = [&] { return wander(sampling, frames_per_second, draws); };
    const std::vector<double> sideways = next(), forwards = next(), bob = next(), turn = next();

    const auto first = (root - posable.joints().begin()) * std::ssize(kJointAttributes);
    glm::dvec3 place(0);
    double heading = 0;
    for (size_t frame = 1; frame < frames.size(); ++frame) {
        heading += turn[frame] * kMostTurnRate / frames_per_second;
        const Matrix turned = glm::rotate(Matrix(1), heading, up);
        place += glm::dvec3(turned * from_y_up * glm::dvec4(sideways[frame] / 2, 0, forwards[frame], 0)) *
                 (kMostSpeed * size / frames_per_second);
        const Matrix moved = glm::translate(Matrix(1), pivot + place + up * (bob[frame] * kMostBob * size)) * turned *
                             glm::translate(Matrix(1), -pivot);
        Pose pose = posable.pose(frames[frame]);
        for (SkinningMatrix& matrix : pose.skinning)
            matrix = SkinningMatrix(glm::mat4(moved * Matrix(glm::mat4(matrix))));
        std::copy_n(posable.values(pose).begin() + first, 6, frames[frame].begin() + first);
    }
}

}  // namespace

std::vector<Values> random_motion(const Posable& posable, const PoseSpace& space, const Sampling& sampling,
                                  double frames_per_second) {
    Draws draws(sampling.seed);
    std::vector<Values> frames(sampling.count, space.usual);
    for (const Mover& mover : space.movers) {
        Values from, to = space.usual;
        const auto begin = [&] {
            from = std::exchange(to, space.usual);
            if (draws.share() < sampling.active_share) PoseSpace::set(mover, draws.share(), to);
        };
        for_each_move(frames.size(), frames_per_second, draws, begin, [&](size_t frame, double eased) {
            for (const Range& range : mover)
                frames[frame][range.parameter] =
                    std::lerp(from[range.parameter], to[range.parameter], static_cast<float>(eased));
        });
    }
    move_root(posable, sampling, frames_per_second, draws, frames);
    return frames;
}

}  // namespace supple
