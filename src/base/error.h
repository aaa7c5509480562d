#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace supple {

// Bad input, told so that the user can act: what is wrong, how we know, and what to do.
class Error : public std::runtime_error {
public:
    // `code` is stable snake_case for scripts. `problem` names the file. The other two are whole sentences, or empty.
    Error(std::string code, const std::string& problem, const std::string& evidence, const std::string& fix);

    const std::string& code() const { return code_; }

private:
    std::string code_;
};

// A path as UTF-8 text, on every system.
std::string to_text(const std::filesystem::path& path);

}  // namespace supple
