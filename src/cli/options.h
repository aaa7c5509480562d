#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/values.h"

namespace supple::cli {

using Paths = std::vector<std::filesystem::path>;

struct Option {
    std::string names;        // "--rig" or "-o,--output"; without a dash, such as "MODEL", it goes by position
    std::string value_names;  // for the help, such as "ANIM CACHE"
    std::string help;
    int value_count = 1;
    // Called for each use, with value_count values.
    std::function<void(std::span<const std::string>)> take;
    bool is_required = false;
    bool repeats = false;
    std::vector<std::string> excluded;

    Option& required();
    // `other` is the long name of an option of the same command.
    Option& excludes(std::string other);
};

// What a command accepts. Targets are set by parse() and must outlive it; those of absent options are left alone.
// A returned Option& is good until the next declaration.
class Options {
public:
    Option& flag(std::string names, bool& target, std::string help);
    Option& text(std::string names, std::string value_name, std::string& target, std::string help);

    // `parser` is one of cli/values.h, or like them. The target may be a std::optional.
    template <class Target, class Parser>
    Option& value(std::string names, std::string value_name, Target& target, Parser parser, std::string help) {
        return add({std::move(names), std::move(value_name), std::move(help), 1,
                    [&target, parser](std::span<const std::string> values) { target = parser(values[0]); }});
    }

    // Files. An output that is also an input is refused.
    Option& input(std::string names, std::string value_name, std::filesystem::path& target, std::string help);
    Option& output(std::string names, std::string value_name, std::filesystem::path& target, std::string help);
    // May repeat, with two files each time, as --clip ANIM CACHE does.
    Option& input_pairs(std::string names, std::string value_names,
                        std::vector<std::pair<std::filesystem::path, std::filesystem::path>>& target, std::string help);

    // Options that several commands share, spelled and explained alike.
    Option& frames(FrameRange& target);
    Option& frames_per_second(double& target);
    Option& units(double& metres_per_unit, std::string help);

    // Throws UsageError.
    void parse(std::span<const std::string> arguments);
    // The positional arguments and required options, then a table of all.
    std::string usage() const;
    std::string help() const;

private:
    Option& add(Option option);
    void refuse_overwriting_inputs() const;

    std::vector<Option> options_;
    Paths inputs_, outputs_;
};

}  // namespace supple::cli
