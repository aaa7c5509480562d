#include "formats/alembic/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"

namespace supple::alembic {
namespace {

void add(Clocks& clocks, uint32_t sampling, size_t count) { clocks[sampling] = std::max(clocks[sampling], count); }

std::vector<double> merged_times(const Archive& archive, const Clocks& clocks) {
    size_t total = 0;
    for (const auto& [sampling, count] : clocks) total += count;
    if (total > kMaxCacheFrames) {
        throw Error("cache_too_large", fmt::format("{} has too many frames", to_text(archive.path())),
                    fmt::format("Its meshes are sampled {} times; the limit is {}.", total, kMaxCacheFrames),
                    "Export a shorter range, or choose one mesh with --object.");
    }
    std::vector<double> seconds;
    seconds.reserve(total);
    for (const auto& [sampling, count] : clocks) {
        const TimeSampling& times = archive.time_samplings()[sampling];
        for (size_t sample = 0; sample < count; ++sample) seconds.push_back(times.seconds_of(sample));
    }
    if (clocks.size() > 1) {
        std::ranges::sort(seconds);
        seconds.erase(std::unique(seconds.begin(), seconds.end(), same_time), seconds.end());
    }
    return seconds;
}

double frame_rate(const Archive& archive, const Clocks& clocks) {
    // The library's own key, and Blender's.
    for (const std::string_view key : {"_ai_DCC_FPS", "FramesPerTimeUnit"}) {
        const std::string_view text = archive.metadata(key);
        double rate = 0;
        std::from_chars(text.data(), text.data() + text.size(), rate);
        if (rate >= 1e-3 && rate <= 1e5) return rate;
    }
    const auto longest = std::ranges::max_element(clocks, {}, &Clocks::value_type::second);
    // Sampling 0 is what a still object gets when nobody chooses one.
    if (longest->first == 0 && longest->second <= 1) return 0;
    return frame_rate_of(archive.time_samplings()[longest->first], longest->second);
}

}  // namespace

Clocks clocks_of(const Archive& archive, const PlacedMesh& mesh) {
    const Property& positions = mesh.geometry->positions;
    Clocks clocks = positions.changes() ? Clocks() : archive.transform_clocks(mesh);
    if (positions.sample_count > 1) add(clocks, positions.time_sampling, positions.sample_count);
    return clocks;
}

CacheLayout timeline_of(const Archive& archive, std::span<const PlacedMesh> meshes, double frames_per_second) {
    Clocks clocks;
    for (const PlacedMesh& mesh : meshes) {
        for (const auto& [sampling, count] : clocks_of(archive, mesh)) add(clocks, sampling, count);
    }
    if (clocks.empty()) {
        const auto sampled = std::ranges::find_if(meshes, [&](auto& mesh) { return archive.sample_count(mesh) > 0; });
        if (sampled == meshes.end()) return {};
        add(clocks, sampled->geometry->positions.time_sampling, 1);
    }

    CacheLayout layout;
    layout.seconds = merged_times(archive, clocks);
    layout.frame_count = layout.seconds.size();
    layout.set_frame_rate(frames_per_second > 0 ? frames_per_second : frame_rate(archive, clocks));
    return layout;
}

}  // namespace supple::alembic
