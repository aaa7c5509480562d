#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>

#include "dataset/finding.h"
#include "learn/options.h"

namespace supple {

// hero.run for hero.supple.
std::filesystem::path run_folder_of(const std::filesystem::path& model);

namespace learn {

// What a training keeps beside its model for the next. Safe from several threads.
class RunFolder {
public:
    explicit RunFolder(RunOptions options) : options_(std::move(options)) {}

    bool is_kept() const { return !options_.folder.empty(); }
    // As load_archive does; always false if the user asked for a fresh start.
    bool load(const std::string& name, std::string_view kind, const Contents& contents) const;
    // The model matters more than these files, so a failure is only a finding.
    void save(const std::string& name, std::string_view kind, const Contents& contents);

    // What was reused, and what could not be saved.
    Findings findings() const;

    bool reused_dataset = false;
    std::atomic<size_t> resumed_networks = 0;  // from a checkpoint of the very same lesson, finished or not
    std::atomic<size_t> warm_networks = 0;     // from the network of a run with fewer frames

private:
    RunOptions options_;
    std::mutex mutex_;
    std::string failure_;
};

}  // namespace learn
}  // namespace supple
