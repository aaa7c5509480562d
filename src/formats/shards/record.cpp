#include "formats/shards/record.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "formats/numbered_files.h"

namespace supple {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kKind = "simulation 1";

fs::path record_file(fs::path cache) { return cache += ".simulated"; }

fs::path beside(const fs::path& file, const std::string& name) {
    return file.parent_path() / std::u8string(name.begin(), name.end());
}

// Its size and the ends of it, which tell it from another cache without reading gigabytes.
uint64_t stamp_of(const fs::path& cache) {
    const InputFile file(cache);
    std::string first(std::min<uint64_t>(file.size(), 1 << 16), '\0'), last = first;
    file.read_at(0, first.data(), first.size());
    file.read_at(file.size() - last.size(), last.data(), last.size());
    return hash_of(file.size(), first, last);
}

struct Pattern {
    explicit Pattern(const fs::path& cache) {
        const std::string name = is_shard_pattern(cache) ? to_text(cache.filename())
                                                         : to_text(cache.stem()) + ".#" + to_text(cache.extension());
        const size_t end = name.rfind('#') + 1, start = name.find_last_not_of('#', end - 1) + 1;
        before = name.substr(0, start);
        after = name.substr(end);
        digits = end - start == 1 ? 4 : end - start;
    }

    std::string before, after;
    size_t digits;
};

}  // namespace

void write_simulation_record(const fs::path& cache, const SimulationRecord& record) {
    const uint64_t stamp = stamp_of(cache);
    save_archive(record_file(cache), kKind, [&](Archive& archive) { archive(stamp, record); });
}

std::optional<SimulationRecord> read_simulation_record(const fs::path& cache) {
    uint64_t stamp = 0;
    SimulationRecord record;
    std::error_code ignored;
    if (!is_regular_file(cache, ignored) ||
        !load_archive(record_file(cache), kKind, [&](Archive& archive) { archive(stamp, record); }))
        return std::nullopt;
    return stamp == stamp_of(cache) ? std::optional(record) : std::nullopt;
}

bool is_shard_pattern(const fs::path& cache) { return to_text(cache.filename()).find('#') != std::string::npos; }

fs::path shard_file(const fs::path& cache, size_t number) {
    const Pattern pattern(cache);
    return beside(cache, fmt::format("{}{:0{}}{}", pattern.before, number, pattern.digits, pattern.after));
}

fs::path recorded_curves_file(const fs::path& cache) {
    std::string stem = to_text(cache.stem());
    std::erase(stem, '#');
    if (is_shard_pattern(cache)) stem.erase(stem.find_last_not_of("._-") + 1);
    return beside(cache, stem + (stem.empty() ? "simulated.csv" : ".simulated.csv"));
}

std::vector<ShardFile> find_shards(const fs::path& cache) {
    std::vector<ShardFile> shards;
    if (std::error_code ignored; cache.has_parent_path() && !is_directory(cache.parent_path(), ignored)) return shards;
    const Pattern pattern(cache);
    for (const fs::path& file : files_beside(cache, pattern.before)) {
        const std::string rest = to_text(file.filename()).substr(pattern.before.size());
        const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
        if (digits == 0 || rest.substr(digits) != pattern.after) continue;
        if (const auto record = read_simulation_record(file)) shards.push_back({file, *record});
    }
    std::ranges::sort(shards, std::greater(), [](const ShardFile& shard) {
        std::error_code ignored;
        return std::pair(last_write_time(record_file(shard.path), ignored), shard.path);
    });
    return shards;
}

}  // namespace supple
