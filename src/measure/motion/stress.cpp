#include "measure/motion/stress.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "base/error.h"
#include "base/parallel.h"
#include "dataset/deltas.h"
#include "measure/motion/cuts.h"
#include "scene/patterns.h"

namespace supple {
namespace {

constexpr size_t kStops = 20, kLongestBurst = 600, kRangeBatches = 16;
// A vertex that hardly moves is judged as if it went this share of the longest delta.
constexpr float kLeastRangeShare = 0.01F;
constexpr size_t kComparedSeconds = 30, kComparisonsASecond = 6;

// In the model's units and order.
struct Trained {
    std::vector<float> reaches;
    double travel = 0, steps = 0;
};

double mean_distance(std::span<const Point> a, std::span<const Point> b) {
    double sum = 0;
    for (size_t vertex = 0; vertex < a.size(); ++vertex) sum += glm::distance(a[vertex], b[vertex]);
    return sum / static_cast<double>(a.size());
}

void stretch(std::span<const Point> deltas, std::vector<float>& reaches) {
    for (size_t vertex = 0; vertex < deltas.size(); ++vertex)
        reaches[vertex] = std::max(reaches[vertex], glm::length(deltas[vertex]));
}

Trained survey(const Dataset& data, const Player& player, Progress& progress) {
    progress.begin("Reading the caches", data.frame_count());
    const DeltaReader shared(data, {player.model().delta_stage(), player.model().description().surface_smoothing});
    const std::vector<Shot> shots = find_shots(data);
    std::vector<Trained> parts(kRangeBatches, {std::vector<float>(data.rig().rest.size())});
    parallel_for(parts.size(), [&](size_t batch) {
        DeltaReader reader = shared;
        std::vector<Point> last;
        const size_t end = (batch + 1) * data.frame_count() / parts.size();
        for (size_t frame = batch * data.frame_count() / parts.size(); frame < end; ++frame) {
            std::vector<Point> deltas = player.to_model(reader.read(frame));
            stretch(deltas, parts[batch].reaches);
            if (!last.empty() &&
                !std::ranges::binary_search(shots, frame, {}, [](const Shot& shot) { return shot.frames.first; })) {
                parts[batch].travel += mean_distance(deltas, last);
                ++parts[batch].steps;
            }
            last = std::move(deltas);
            progress.advance(1);
        }
    });
    Trained all = {parts[0].reaches};
    for (const Trained& part : parts) {
        std::ranges::transform(all.reaches, part.reaches, all.reaches.begin(), std::ranges::max);
        all.travel += part.travel;
        all.steps += part.steps;
    }
    return all;
}

void require(supple_status status) {
    if (status != SUPPLE_OK) throw Error("stress_failed", "the runtime refused a pose", supple_status_text(status), "");
}

// One character, in the model's units, axes and order.
class Puppet {
public:
    explicit Puppet(const Player& player)
        : deltas_(player.rig().rest.size()), state_bytes_(player.model().state_bytes()) {
        require(instance.create(player.model()));
    }

    const std::vector<Point>& play(const Pose& pose, float seconds) {
        require(instance.evaluate<Point>(view_of(pose, seconds), deltas_));
        return deltas_;
    }

    std::vector<std::byte> state() const {
        std::vector<std::byte> bytes(state_bytes_);
        require(instance.save_state(bytes));
        return bytes;
    }

    runtime::Instance instance;

private:
    std::vector<Point> deltas_;
    size_t state_bytes_;
};

Pose moved(Pose pose, const glm::mat4& placement) {
    for (SkinningMatrix& matrix : pose.skinning) matrix = SkinningMatrix(placement * glm::mat4(matrix));
    return pose;
}

class Stress {
public:
    Stress(const Player& player, std::span<const Pose> input, const StressPlan& plan)
        : player_(player),
          input_(input),
          plan_(plan),
          step_seconds_(1 / player.model().description().steps_per_second),
          random_(plan.seed),
          reaches_(player.rig().rest.size()) {}

    // Bursts from anywhere in the input. Half of the jumps between them are declared, and the others come as a shock.
    void shake(Progress& progress) {
        progress.begin("Shaking", plan_.frames);
        Puppet puppet(player_), twin(player_);
        for (size_t done = 0, stops = 0; done < plan_.frames; ++report_.jumps) {
            const size_t count = std::min(1 + random_() % kLongestBurst, plan_.frames - done);
            const size_t first = random_() % input_.size();
            const glm::mat4 placement = choose_placement();
            if (report_.jumps % 2 == 0) require(puppet.instance.teleport());
            require(twin.instance.restore_state(puppet.state()));
            Pose pose;
            for (size_t frame = 0; frame < count; ++frame) {
                pose = moved(player_.to_model(input_[(first + frame * plan_.speed) % input_.size()]), placement);
                watch(puppet.play(pose, step_seconds_));
                report_.frames_outside += puppet.instance.outside_training() > 0 ? 1 : 0;
                require(twin.instance.step(view_of(pose, step_seconds_)));
            }
            report_.replays_exactly &= twin.state() == puppet.state();
            done += count;
            progress.advance(count);
            if (done * kStops / plan_.frames > std::exchange(stops, done * kStops / plan_.frames)) stop(pose, twin);
        }
    }

    void compare_rates(const FrameRange& shot) {
        const double seconds =
            std::min<double>(kComparedSeconds, static_cast<double>(shot.count() - 1) * step_seconds_);
        const auto count = static_cast<size_t>(seconds * kComparisonsASecond);
        std::vector<Puppet> puppets;
        for (size_t index = 0; index < std::size(kStressRates); ++index) puppets.emplace_back(player_);
        std::vector<Point> lows, highs;
        std::vector<std::vector<Point>> shown(puppets.size());
        float gap = 0, range = 0;
        for (size_t moment = 0; moment <= count; ++moment) {
            for (size_t index = 0; index < puppets.size(); ++index) {
                const size_t rate = kStressRates[index], each = rate / kComparisonsASecond;
                for (size_t frame = moment == 0 ? 0 : (moment - 1) * each + 1; frame <= moment * each; ++frame) {
                    const double at = static_cast<double>(frame) / static_cast<double>(rate) / step_seconds_;
                    shown[index] = puppets[index].play(between_frames(shot, at), 1 / static_cast<float>(rate));
                }
            }
            if (moment == 0) lows = highs = shown[0];
            for (size_t vertex = 0; vertex < lows.size(); ++vertex) {
                lows[vertex] = glm::min(lows[vertex], shown[0][vertex]);
                highs[vertex] = glm::max(highs[vertex], shown[0][vertex]);
                const Point sides = highs[vertex] - lows[vertex];
                range = std::max({range, sides.x, sides.y, sides.z});
                for (size_t index = 0; index < shown.size(); ++index)
                    gap = std::max(gap, glm::distance(shown[index][vertex], shown[(index + 1) % shown.size()][vertex]));
            }
        }
        report_.rate_gap = gap > 0 ? gap / range : 0;
    }

    StressReport report(const Trained& trained) {
        const float longest = std::ranges::max(trained.reaches);
        report_.reach = std::ranges::max(reaches_) / longest;
        for (size_t vertex = 0; vertex < reaches_.size(); ++vertex) {
            const float range = std::max(trained.reaches[vertex], kLeastRangeShare * longest);
            if (reaches_[vertex] / range > report_.vertex_reach) report_.furthest_vertex = vertex;
            report_.vertex_reach = std::max<double>(report_.vertex_reach, reaches_[vertex] / range);
        }
        report_.speed_left = last_travel_ * trained.steps / trained.travel;
        return report_;
    }

private:
    // A third of the bursts are where the input is, and so among its colliders. The others are up to 100 m away.
    glm::mat4 choose_placement() {
        if (random_() % 3 == 0) return glm::mat4(1);
        const supple_description model = player_.model().description();
        const auto draw = [&] { return static_cast<float>(random_() % 2001) / 1000 - 1; };
        Point up(0);
        up[model.up / 2] = 1;
        const Point far = Point{draw(), draw(), draw()} * static_cast<float>(100 / model.metres_per_unit);
        return glm::rotate(glm::translate(glm::mat4(1), far), glm::radians(180 * draw()), up);
    }

    void watch(std::span<const Point> deltas) {
        report_.not_finite += all_finite(deltas) ? 0 : 1;
        stretch(deltas, reaches_);
    }

    void stop(Pose pose, Puppet& puppet) {
        for (uint32_t curve = 0; curve < pose.curves.size(); ++curve) {
            for (const std::string& pattern : plan_.wind)
                if (matches(pattern, player_.model().curve_name(curve))) pose.curves[curve] = 0;
        }
        std::vector<Point> last;
        for (auto left = std::lround(kStillSeconds / step_seconds_) - 1; left > 0; --left)
            watch(last = puppet.play(pose, step_seconds_));
        last_travel_ = std::max(last_travel_, mean_distance(puppet.play(pose, step_seconds_), last));
    }

    Pose between_frames(const FrameRange& shot, double frame) const {
        const size_t before = std::min(shot.first + static_cast<size_t>(frame), shot.last);
        const auto share = static_cast<float>(frame - std::floor(frame));
        Pose pose = input_[before];
        const Pose& next = input_[std::min(before + 1, shot.last)];
        for (size_t bone = 0; bone < pose.skinning.size(); ++bone)
            pose.skinning[bone] += (next.skinning[bone] - pose.skinning[bone]) * share;
        for (size_t curve = 0; curve < pose.curves.size(); ++curve)
            pose.curves[curve] += (next.curves[curve] - pose.curves[curve]) * share;
        return player_.to_model(pose);
    }

    const Player& player_;
    std::span<const Pose> input_;
    const StressPlan& plan_;
    float step_seconds_;
    std::mt19937_64 random_;
    std::vector<float> reaches_;
    double last_travel_ = 0;
    StressReport report_;
};

}  // namespace

StressReport stress_model(const Dataset& trained_on, const Player& player, std::span<const Pose> input,
                          const StressPlan& plan, Progress& progress) {
    Stress stress(player, input, plan);
    stress.shake(progress);
    const std::vector<Shot> shots = find_shots(player.rig(), input, 1 / player.model().description().steps_per_second);
    stress.compare_rates(std::ranges::max(shots, {}, [](const Shot& shot) { return shot.frames.count(); }).frames);
    return stress.report(survey(trained_on, player, progress));
}

}  // namespace supple
