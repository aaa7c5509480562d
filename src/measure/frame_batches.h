#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "base/progress.h"
#include "dataset/dataset.h"

namespace supple {

// Fills in the skinned points for a pose. Must be safe from several threads.
using Deformer = std::function<void(const Pose&, std::span<Point>)>;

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
