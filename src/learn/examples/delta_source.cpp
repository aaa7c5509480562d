#include "learn/examples/delta_source.h"

#include <algorithm>

#include "base/parallel.h"

namespace supple::learn {

DeltaSource::DeltaSource(const Dataset& data, const TrainOptions& options)
    : data_(data),
      readers_(thread_count(), DeltaReader(data, options.space)),
      kept_(options.run.preload ? data.frame_count() : 0) {
    if (!options.over.empty()) lower_.emplace(options.over, "the model of --over", data.rig());
}

void DeltaSource::read(std::span<const size_t> frames,
                       const std::function<void(size_t, std::span<const Point>)>& visit) {
    const auto deltas_of = [&](size_t frame, DeltaReader& reader, std::vector<Point>& left) -> std::span<const Point> {
        if (!kept_.empty() && !kept_[frame].empty()) return kept_[frame];
        std::span<const Point> deltas = reader.read(frame);
        if (lower_) {
            left.resize(deltas.size());
            lower_->deltas(data_.poses()[frame], left);
            std::ranges::transform(deltas, left, left.begin(), std::minus());
            deltas = left;
        }
        if (!kept_.empty()) kept_[frame].assign(deltas.begin(), deltas.end());
        return deltas;
    };
    parallel_for(readers_.size(), [&](size_t reader) {
        std::vector<Point> left;
        const size_t end = frames.size() * (reader + 1) / readers_.size();
        for (size_t i = frames.size() * reader / readers_.size(); i < end; ++i)
            visit(i, deltas_of(frames[i], readers_[reader], left));
    });
}

}  // namespace supple::learn
