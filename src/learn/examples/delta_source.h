#pragma once

#include <functional>
#include <span>
#include <vector>

#include "dataset/deltas.h"
#include "learn/options.h"
#include "measure/player.h"

namespace supple::learn {

// Reads a dataset's deltas on all threads. They are less those of the model that the options add to.
// If preloading, no frame is read from the cache twice.
class DeltaSource {
public:
    DeltaSource(const Dataset& data, const TrainOptions& options);

    // Calls visit(i, the deltas of frames[i]) from several threads.
    void read(std::span<const size_t> frames, const std::function<void(size_t, std::span<const Point>)>& visit);

private:
    const Dataset& data_;
    std::optional<Player> lower_;
    std::vector<DeltaReader> readers_;
    std::vector<std::vector<Point>> kept_;  // for each frame, if preloading
};

}  // namespace supple::learn
