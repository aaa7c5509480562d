#include "formats/shards/joined.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>

namespace supple {
namespace fs = std::filesystem;
namespace {

// Well within any limit on open files.
constexpr size_t kMostOpen = 64;

class JoinedCache final : public Cache {
public:
    JoinedCache(const fs::path& cache, std::vector<ShardFile> shards, const CacheOptions& options)
        : shards_(std::move(shards)), options_{options.object, options.frames_per_second} {
        size_t next = shards_[0].record.frames.first;
        for (size_t shard = 0; shard < shards_.size(); ++shard) {
            const FrameRange frames = shards_[shard].record.frames;
            CacheLayout part = opened(shard)->layout();
            // Shards of runs with another count may overlap.
            part.keep_frames(
                within({next - frames.first, frames.count() - 1}, part.frame_count, to_text(shards_[shard].path)));
            layout_.seconds.insert(layout_.seconds.end(), part.seconds.begin(), part.seconds.end());
            layout_.frame_numbers.insert(layout_.frame_numbers.end(), part.frame_numbers.begin(),
                                         part.frame_numbers.end());
            layout_.frame_count += part.frame_count;
            if (layout_.frames_per_second == 0) layout_.frames_per_second = part.frames_per_second;
            layout_.tracks = std::move(part.tracks);
            next = frames.last + 1;
        }
        // A shard of one frame shows no rate.
        if (layout_.seconds.size() != layout_.frame_count) layout_.seconds.clear();
        if (!layout_.seconds.empty()) layout_.set_frame_rate(layout_.frames_per_second);
        layout_.keep_frames(within(options.frames, layout_.frame_count, to_text(cache)));
    }

    const CacheLayout& layout() const override { return layout_; }

    void read(size_t frame, std::span<Point> points) const override {
        layout_.require_frame(frame, points.size());
        frame += layout_.first_frame + shards_[0].record.frames.first;
        const auto shard =
            std::ranges::lower_bound(shards_, frame, {}, [](const ShardFile& file) { return file.record.frames.last; });
        opened(shard - shards_.begin())->read(frame - shard->record.frames.first, points);
    }

private:
    using Open = std::pair<size_t, std::shared_ptr<const Cache>>;

    std::shared_ptr<const Cache> opened(size_t shard) const {
        const std::lock_guard lock(mutex_);
        if (const auto known = std::ranges::find(open_, shard, &Open::first); known != open_.end())
            return known->second;
        if (open_.size() == kMostOpen) open_.pop_front();
        return open_.emplace_back(shard, open_cache(shards_[shard].path, options_)).second;
    }

    std::vector<ShardFile> shards_;
    CacheOptions options_;
    CacheLayout layout_;
    mutable std::mutex mutex_;
    mutable std::deque<Open> open_;
};

}  // namespace

std::vector<ShardFile> shards_for(const fs::path& cache) {
    if (std::error_code error; exists(cache, error) || error) return {};
    std::vector<ShardFile> found = find_shards(cache), chain;
    if (found.empty()) return chain;
    const ShardFile newest = found[0];
    const size_t stale = std::erase_if(
        found, [&](const ShardFile& shard) { return shard.record.fingerprint != newest.record.fingerprint; });
    const FrameRange whole = newest.record.whole;
    for (size_t next = whole.first; next <= whole.last; next = chain.back().record.frames.last + 1) {
        const auto holder = std::ranges::find_if(found, [&](const ShardFile& shard) {
            return shard.record.frames.first <= next && next <= shard.record.frames.last;
        });
        if (holder != found.end()) {
            chain.push_back(*holder);
            continue;
        }
        size_t last = whole.last;
        for (const ShardFile& shard : found)
            last = shard.record.frames.first > next ? std::min(last, shard.record.frames.first - 1) : last;
        throw Error(
            "shard_missing", fmt::format("no shard of {} has frames {}:{}", to_text(cache), next, last),
            stale == 0 ? ""
                       : fmt::format("Some are of other inputs or settings than the newest, {}.", to_text(newest.path)),
            "Simulate the shards that are missing, or run `supple farm` again.");
    }
    return chain;
}

std::unique_ptr<Cache> join_shards(const fs::path& cache, std::vector<ShardFile> shards, const CacheOptions& options) {
    return std::make_unique<JoinedCache>(cache, std::move(shards), options);
}

std::optional<SimulationRecord> simulation_of(const fs::path& cache) {
    const std::vector<ShardFile> shards = shards_for(cache);
    if (shards.empty()) return read_simulation_record(cache);
    SimulationRecord record = shards[0].record;
    record.frames = record.whole;
    return record;
}

}  // namespace supple
