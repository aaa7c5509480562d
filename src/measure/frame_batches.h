#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "base/progress.h"
#include "dataset/dataset.h"

namespace supple {

// Fills in the skinned points of a dataset's frame, from its pose or from its number. Must be safe from several
// threads.
class Deformer {
public:
    template <std::invocable<const Pose&, std::span<Point>> OfPose>
    Deformer(OfPose of_pose)
        : deform_([of_pose](const Dataset& data, size_t frame, std::span<Point> out) {
              of_pose(data.poses()[frame], out);
          }) {}
    template <std::invocable<const Dataset&, size_t, std::span<Point>> OfFrame>
    Deformer(OfFrame of_frame) requires(!std::same_as<OfFrame, Deformer>) : deform_(std::move(of_frame)) {}

    void operator()(const Dataset& data, size_t frame, std::span<Point> out) const { deform_(data, frame, out); }

private:
    std::function<void(const Dataset&, size_t, std::span<Point>)> deform_;
};

// Streams a dataset through copies of `empty`, calling add(frame, truth, scratch), and merges them in order. The
// batches do not depend on the thread count, so neither does the rounding of the sums.
template <class Totals>
Totals total_over_frames(const Dataset& data, const Totals& empty, Progress& progress) {
    const size_t frames = data.frame_count(), batches = std::min<size_t>(frames, 64);
    Totals total = empty;
    std::vector<std::unique_ptr<Totals>> waiting(batches);
    size_t merged = 0;
    std::mutex mutex;
    parallel_for(batches, [&](size_t batch) {
        auto sums = std::make_unique<Totals>(empty);
        std::vector<Point> truth(data.rig().rest.size()), scratch(truth.size());
        for (size_t frame = batch * frames / batches; frame < (batch + 1) * frames / batches; ++frame) {
            data.read_truth(frame, truth);
            sums->add(frame, truth, scratch);
            progress.advance(1);
        }
        const std::lock_guard lock(mutex);
        waiting[batch] = std::move(sums);
        for (; merged < batches && waiting[merged]; waiting[merged++].reset()) total.merge(*waiting[merged]);
    });
    return total;
}

}  // namespace supple
