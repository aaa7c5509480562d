#include "base/shell.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>

#ifndef _WIN32
#include <sys/wait.h>
#endif

namespace supple {
namespace {

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("-_./=:,+").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

}  // namespace

std::string shell_line(const Words& words) {
    std::string line;
    for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(shell_word(word));
    return line;
}

Finished run_words([[maybe_unused]] const Words& words) {
    Finished finished = {Finished::kNotFound};
#ifndef _WIN32
    FILE* pipe = popen(("exec " + shell_line(words)).c_str(), "r");
    if (pipe == nullptr) return finished;
    std::array<char, 4096> block{};
    while (const size_t size = std::fread(block.data(), 1, block.size(), pipe))
        finished.output.append(block.data(), size);
    const int status = pclose(pipe);
    finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
#endif
    return finished;
}

std::filesystem::path own_program() {
    std::error_code error;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
    return error ? "supple" : program;
}

}  // namespace supple
