#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace supple {

using Words = std::vector<std::string>;

// A line that a POSIX shell reads as exactly these words.
std::string shell_line(const Words& words);

struct Finished {
    static constexpr int kNotFound = 127;

    int status = 0;
    std::string output;  // its standard error is left as ours
};

// Runs a program from the PATH and waits for it. On Windows, none is found.
Finished run_words(const Words& words);

// This program's file, or just its name where the system does not say.
std::filesystem::path own_program();

}  // namespace supple
