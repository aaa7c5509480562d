#include "learn/run_folder.h"

#include <fmt/core.h>

#include "base/text.h"

namespace supple {

std::filesystem::path run_folder_of(const std::filesystem::path& model) {
    std::filesystem::path folder = model;
    return model.extension() == ".supple" ? folder.replace_extension(".run") : folder += ".run";
}

namespace learn {

bool RunFolder::load(const std::string& name, std::string_view kind, const Contents& contents) const {
    return is_kept() && !options_.fresh && load_archive(options_.folder / name, kind, contents);
}

void RunFolder::save(const std::string& name, std::string_view kind, const Contents& contents) {
    try {
        if (is_kept()) save_archive(options_.folder / name, kind, contents);
    } catch (const Error& error) {
        const std::lock_guard lock(mutex_);
        if (failure_.empty()) failure_ = error.what();
    }
}

Findings RunFolder::findings() const {
    const std::string folder = to_text(options_.folder);
    Findings findings;
    if (reused_dataset) {
        findings.push_back({"dataset_reused", Severity::kInfo,
                            fmt::format("the frames are unchanged, so their deltas were taken from {}", folder)});
    }
    if (resumed_networks > 0) {
        findings.push_back(
            {"training_resumed", Severity::kInfo,
             fmt::format("{} carried on from the checkpoints in {}", counted(resumed_networks, "network"), folder)});
    }
    if (warm_networks > 0) {
        findings.push_back(make_finding(
            Severity::kInfo, "warm_start",
            fmt::format("frames were added, so {} started from the last model", counted(warm_networks, "network")), "",
            "For a model that does not depend on earlier runs, give --fresh."));
    }
    if (!failure_.empty()) {
        findings.push_back({"run_folder_unwritable", Severity::kWarning,
                            "the next run cannot start from this one, since " + failure_});
    }
    return findings;
}

}  // namespace learn
}  // namespace supple
