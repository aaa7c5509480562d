#include "formats/copy_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/parallel.h"
#include "formats/cache_file.h"

namespace supple {
namespace {

constexpr size_t kBatchBytes = size_t{8} << 20;

void require_finite(std::span<const Point> points, const CacheLayout& layout, size_t frame, std::string_view source) {
    // Any sum that includes an infinity or a NaN is not finite, and in double no sum of floats overflows.
    const auto is_broken = [](Point point) { return !std::isfinite(double{point.x} + point.y + point.z); };
    const auto broken = std::ranges::find_if(points, is_broken);
    if (broken == points.end()) return;
    throw Error("not_finite", fmt::format("{} is broken at {}", source, layout.describe_frame(frame)),
                fmt::format("The position of vertex {} is not a finite number.", broken - points.begin()),
                "Export it again, or leave that frame out with --frames.");
}

}  // namespace

void copy_cache(const Cache& cache, std::string_view source, const std::filesystem::path& output, Progress& progress) {
    const CacheLayout& layout = cache.layout();
    const std::unique_ptr<CacheWriter> writer = create_cache(output, layout);

    const size_t vertex_count = layout.vertex_count();
    const size_t frames_in_budget = kBatchBytes / (sizeof(Point) * std::max<size_t>(vertex_count, 1));
    const size_t batch = std::min(layout.frame_count, std::max(frames_in_budget, thread_count()));
    std::vector<Point> buffer(batch * vertex_count);
    const auto slot = [&](size_t index) { return std::span(buffer).subspan(index * vertex_count, vertex_count); };

    progress.begin("Writing frames", layout.frame_count);
    for (size_t first = 0; first < layout.frame_count; first += batch) {
        const size_t count = std::min(batch, layout.frame_count - first);
        parallel_for(count, [&](size_t index) {
            cache.read(first + index, slot(index));
            require_finite(slot(index), layout, first + index, source);
        });
        for (size_t index = 0; index < count; ++index) writer->write(slot(index));
        progress.advance(count);
    }
    writer->finish();
}

}  // namespace supple
