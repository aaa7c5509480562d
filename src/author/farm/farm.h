#pragma once

#include <filesystem>
#include <functional>

#include "base/shell.h"

namespace supple {

// Shards to simulate as a Slurm job array, and the training that waits for them.
struct FarmPlan {
    std::filesystem::path folder;  // for scripts and logs; it also names the jobs
    size_t shard_count = 0;
    uint64_t fingerprint = 0;                   // of all that the shards depend on
    Words simulate, train;                      // command lines, the first without --shard
    Words shard_options, train_options;         // for sbatch
    std::function<bool(size_t shard)> is_done;  // counted from 1
    // Whether the model is newer than its data, and than this file.
    std::function<bool(const std::filesystem::path& script)> is_trained;
};

enum class TrainingState : uint8_t { kSubmitted, kQueued, kDone };

struct FarmReport {
    std::vector<size_t> done, queued, submitted;  // shards
    TrainingState training = TrainingState::kDone;
    std::string array_job, training_job;  // those submitted now
    std::vector<std::string> commands;
};

// Writes the scripts, and submits what is neither done nor in the queue. A dry run asks Slurm nothing. Throws Error.
FarmReport submit(const FarmPlan& plan, bool is_dry_run);

// Rising numbers as Slurm takes them, such as "1-3,7".
std::string number_ranges(const std::vector<size_t>& numbers);

}  // namespace supple
