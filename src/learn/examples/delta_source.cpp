#include "learn/examples/delta_source.h"

#include "base/parallel.h"

namespace supple::learn {

DeltaSource::DeltaSource(const Dataset& data, const DeltaSpace& space, bool preload)
    : readers_(thread_count(), DeltaReader(data, space)), kept_(preload ? data.frame_count() : 0) {}

void DeltaSource::read(std::span<const size_t> frames,
                       const std::function<void(size_t, std::span<const Point>)>& visit) {
    const auto deltas_of = [&](size_t frame, DeltaReader& reader) -> std::span<const Point> {
        if (kept_.empty()) return reader.read(frame);
        if (kept_[frame].empty()) {
            const std::span<const Point> deltas = reader.read(frame);
            kept_[frame].assign(deltas.begin(), deltas.end());
        }
        return kept_[frame];
    };
    parallel_for(readers_.size(), [&](size_t reader) {
        const size_t end = frames.size() * (reader + 1) / readers_.size();
        for (size_t i = frames.size() * reader / readers_.size(); i < end; ++i)
            visit(i, deltas_of(frames[i], readers_[reader]));
    });
}

}  // namespace supple::learn
