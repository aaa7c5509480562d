#include "measure/stopwatch.h"

#include "base/error.h"
#include "dataset/statistics.h"

namespace supple {

void require_played(supple_status status) {
    if (status == SUPPLE_OK) return;
    throw Error("model_failed", std::string("the runtime refused a call: ") + supple_status_text(status), "", "");
}

void time_in_turns(const std::vector<Timed>& all) {
    constexpr size_t kTurns = 15;
    constexpr double kTurnMicroseconds = 3000;
    std::vector<std::vector<double>> times(all.size());
    for (size_t turn = 0; turn < kTurns; ++turn) {
        for (size_t index = 0; index < all.size(); ++index) {
            const auto time_frame = [&] {
                return microseconds_of([&] { all[index].work(times[index].size() + turn); });
            };
            time_frame();  // warms the caches
            for (double spent = 0; spent < kTurnMicroseconds;) spent += 0.1 + times[index].emplace_back(time_frame());
        }
    }
    for (size_t index = 0; index < all.size(); ++index) *all[index].median_us = median(std::move(times[index]));
}

Cast::Cast(const Player& player, const std::vector<Pose>& poses, size_t count)
    : instances(count),
      spacing_(std::max<size_t>(poses.size() / count, 1)),
      seconds_(1 / (player.is_physics() ? player.model().description().steps_per_second : 60)) {
    for (const Pose& pose : poses) poses_.push_back(player.to_model(pose));
    for (runtime::Instance& instance : instances) require_played(instance.create(player.model()));
}

}  // namespace supple
