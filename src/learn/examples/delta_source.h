#pragma once

#include <functional>
#include <span>
#include <vector>

#include "dataset/deltas.h"

namespace supple::learn {

// Reads a dataset's deltas on all threads. With `preload`, no frame is read from the cache twice.
class DeltaSource {
public:
    DeltaSource(const Dataset& data, const DeltaSpace& space, bool preload);

    // Calls visit(i, the deltas of frames[i]) from several threads.
    void read(std::span<const size_t> frames, const std::function<void(size_t, std::span<const Point>)>& visit);

private:
    std::vector<DeltaReader> readers_;
    std::vector<std::vector<Point>> kept_;  // for each frame, if preloading
};

}  // namespace supple::learn
