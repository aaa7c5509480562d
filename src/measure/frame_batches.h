#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "base/progress.h"
#include "dataset/dataset.h"

namespace supple {

// Fills in the skinned points for a pose. Must be safe from several threads.
using Deformer = std::function<void(const Pose&, std::span<Point>)>;

// Streams a dataset through copies of `empty`, calling add(pose, truth, scratch), and merges them in order. The batches
// do not depend on the thread count, so neither does the rounding of the sums.
template <class Totals>
Totals total_over_frames(const Dataset& data, const Totals& empty, Progress& progress) {
    const size_t frames = data.frame_count();
    std::vector<Totals> batches(std::min<size_t>(frames, 64), empty);
    parallel_for(batches.size(), [&](size_t batch) {
        std::vector<Point> truth(data.rig().rest.size()), scratch(truth.size());
        for (size_t frame = batch * frames / batches.size(); frame < (batch + 1) * frames / batches.size(); ++frame) {
            data.read_truth(frame, truth);
            batches[batch].add(data.poses()[frame], truth, scratch);
            progress.advance(1);
        }
    });
    Totals total = empty;
    for (const Totals& batch : batches) total.merge(batch);
    return total;
}

}  // namespace supple
