#include "base/error.h"

#include <utility>

namespace supple {
namespace {

std::string indented(const std::string& line) { return line.empty() ? line : "\n  " + line; }

}  // namespace

Error::Error(std::string code, const std::string& problem, const std::string& evidence, const std::string& fix)
    : std::runtime_error(problem + indented(evidence) + indented(fix)), code_(std::move(code)) {}

std::string to_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

}  // namespace supple
