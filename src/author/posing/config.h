#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace supple {

struct Limit {
    std::string owner;      // a pattern of bones, or the name of a curve or control
    std::string attribute;  // one of kJointAttributes; empty for a curve or control
    float least = 0, most = 0;
    std::optional<float> usual;  // while it is not active; by default its value at rest, kept within the range
};

// How to pose any rig that has these names.
struct PoseConfig {
    std::string name;           // for messages
    std::vector<Limit> limits;  // a later one replaces an earlier
    std::vector<std::string> ignored;
    std::vector<std::vector<std::string>> groups;
    std::vector<std::pair<std::string, std::string>> mirrors;  // such as _l and _r
};

// Both throw Error.
PoseConfig read_pose_config(const std::filesystem::path& file);
void write_pose_config(const std::filesystem::path& file, const PoseConfig& config);

}  // namespace supple
