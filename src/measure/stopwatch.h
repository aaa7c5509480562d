#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "measure/player.h"

// What the timings share.
namespace supple {

// Throws Error.
void require_played(supple_status status);

template <class Work>
double microseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

// work(frame) is timed, and its median goes to `median_us`.
struct Timed {
    double* median_us;
    std::function<void(size_t)> work;
};

// They take many short turns, since a machine's speed drifts.
void time_in_turns(const std::vector<Timed>& all);

// Characters in different poses, each of which moves on every frame.
class Cast {
public:
    Cast(const Player& player, const std::vector<Pose>& poses, size_t count);

    size_t pose_index(size_t frame, size_t character) const { return (frame + character * spacing_) % poses_.size(); }
    supple_pose pose(size_t frame, size_t character = 0) const {
        return view_of(poses_[pose_index(frame, character)], seconds_);
    }

    std::vector<runtime::Instance> instances;

private:
    std::vector<Pose> poses_;
    size_t spacing_;
    float seconds_;
};

}  // namespace supple
