#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"

namespace supple::cli {

// For one command to run or check another. The first word is its name. Throws Error or UsageError.
struct ParsedCommand {
    explicit ParsedCommand(std::span<const std::string> words);

    Options options;
    std::unique_ptr<Command> command;
};

// Runs a command line, given in UTF-8 without the program's name.
// Returns 0 for success, 1 for bad input or any other failure, and 2 for wrong usage.
int run_program(std::vector<std::string> arguments, const Streams& streams,
                std::span<const CommandEntry> commands = all_commands());

}  // namespace supple::cli
