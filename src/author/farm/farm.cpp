#include "author/farm/farm.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/archive.h"
#include "base/error.h"
#include "base/file.h"
#include "formats/text_lines.h"

namespace supple {
namespace fs = std::filesystem;
namespace {

// Returns the lines of its standard output.
std::vector<std::string> run_slurm(const Words& command) {
    const Finished finished = run_words(command);
    if (finished.status == Finished::kNotFound) {
        throw Error("slurm_missing", fmt::format("{} is not on the PATH", command[0]), "",
                    "Run this on a machine that submits Slurm jobs, or add --dry-run to see the jobs.");
    }
    if (finished.status != 0) {
        throw Error("slurm_failed",
                    fmt::format("{} failed with status {}; its message is above", command[0], finished.status),
                    fmt::format("The command was: {}", shell_line(command)), "");
    }
    std::vector<std::string> lines;
    TextLines reader(finished.output);
    for (std::string_view line; reader.next(line);) lines.emplace_back(line);
    return lines;
}

class Farm {
public:
    Farm(const FarmPlan& plan, bool is_dry_run)
        : plan_(plan),
          is_dry_run_(is_dry_run),
          folder_(weakly_canonical(absolute(plan.folder))),
          name_(fmt::format("supple-{:08x}", hash_of(to_text(folder_)) >> 32U)),
          shards_tag_(fmt::format("{:016x}", hash_of(plan.fingerprint, plan.shard_count))),
          train_tag_(fmt::format("{:016x}", hash_of(shards_tag_, plan.train))) {}

    FarmReport submit() {
        // The queue is read first: a shard that ends meanwhile is then found done.
        const std::map<size_t, std::string> active = active_shards();
        const std::vector<std::string> trainings = queued(name_ + "-train");
        std::string waits_for;
        for (size_t shard = 1; shard <= plan_.shard_count; ++shard) {
            if (plan_.is_done(shard)) {
                report_.done.push_back(shard);
            } else if (active.contains(shard)) {
                report_.queued.push_back(shard);
                waits_for += ":" + active.at(shard);
            } else {
                report_.submitted.push_back(shard);
            }
        }
        const fs::path shard_script = write_script(
            "shard.sh",
            fmt::format("{} --shard \"$SLURM_ARRAY_TASK_ID/{}\"", shell_line(plan_.simulate), plan_.shard_count));
        const fs::path train_script = write_script("train.sh", shell_line(plan_.train));
        if (!report_.submitted.empty()) {
            report_.array_job =
                sbatch(name_, shards_tag_, "shard-%a-%A.log", {"--array=" + number_ranges(report_.submitted)},
                       plan_.shard_options, shard_script);
            waits_for += ":" + report_.array_job;
        } else if (!trainings.empty() && trainings[0].ends_with(train_tag_)) {
            report_.training = TrainingState::kQueued;
            return report_;
        } else if (report_.queued.empty() && plan_.is_trained(train_script)) {
            return report_;
        }
        // One that waits for a shard that failed would never start.
        if (!trainings.empty()) run({"scancel", "--name=" + name_ + "-train"});
        report_.training = TrainingState::kSubmitted;
        report_.training_job =
            sbatch(name_ + "-train", train_tag_, "train-%j.log",
                   waits_for.empty() ? Words() : Words{"--dependency=afterok" + waits_for, "--kill-on-invalid-dep=yes"},
                   plan_.train_options, train_script);
        return report_;
    }

private:
    // Each as "JOB TAG". A job of an array is ARRAY_NUMBER.
    std::vector<std::string> queued(const std::string& name) const {
        if (is_dry_run_) return {};
        return run_slurm({"squeue", "--noheader", "--array", "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED",
                          "--name=" + name, "--format=%i %k"});
    }

    std::map<size_t, std::string> active_shards() const {
        std::map<size_t, std::string> jobs;
        for (const std::string& line : queued(name_)) {
            const std::string job = line.substr(0, line.find(' '));
            if (!line.ends_with(shards_tag_)) {
                throw Error("farm_busy",
                            fmt::format("job {} is still simulating for {}, with other inputs or settings", job,
                                        to_text(plan_.folder)),
                            "", fmt::format("Wait for it, or run `scancel --name={}`.", name_));
            }
            jobs[static_cast<size_t>(parse_number(job.substr(job.find('_') + 1)).value_or(0))] = job;
        }
        return jobs;
    }

    // One that is unchanged keeps its date.
    fs::path write_script(const char* name, const std::string& command) const {
        const fs::path file = folder_ / name;
        const std::string text =
            fmt::format("#!/bin/sh\ncd {} || exit\nexec {}\n", shell_line({to_text(fs::current_path())}), command);
        if (!exists(file) || read_file(file) != text) write_file(file, text);
        return file;
    }

    std::string sbatch(const std::string& name, const std::string& tag, const char* log, const Words& own,
                       const Words& users, const fs::path& script) {
        // The log is named from the job's folder, as Slurm would read a % in a path as a pattern.
        Words command = {"sbatch", "--parsable", "--chdir=" + to_text(folder_), std::string("--output=") + log};
        command.insert(command.end(), users.begin(), users.end());
        command.insert(command.end(), own.begin(), own.end());
        command.insert(command.end(), {"--job-name=" + name, "--comment=" + tag, to_text(script)});
        const std::vector<std::string> answer = run(command);
        return answer.empty() ? "JOB" : answer.back().substr(0, answer.back().find(';'));
    }

    std::vector<std::string> run(const Words& command) {
        report_.commands.push_back(shell_line(command));
        return is_dry_run_ ? std::vector<std::string>() : run_slurm(command);
    }

    const FarmPlan& plan_;
    bool is_dry_run_;
    fs::path folder_;
    std::string name_, shards_tag_, train_tag_;
    FarmReport report_;
};

}  // namespace

FarmReport submit(const FarmPlan& plan, bool is_dry_run) { return Farm(plan, is_dry_run).submit(); }

std::string number_ranges(const std::vector<size_t>& numbers) {
    std::string text;
    for (auto first = numbers.begin(); first != numbers.end();) {
        const auto gap =
            std::adjacent_find(first, numbers.end(), [](size_t number, size_t next) { return next != number + 1; });
        const auto last = gap == numbers.end() ? gap - 1 : gap;
        text += fmt::format("{}{}", text.empty() ? "" : ",", *first) + (last == first ? "" : fmt::format("-{}", *last));
        first = last + 1;
    }
    return text;
}

}  // namespace supple
