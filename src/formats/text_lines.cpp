#include "formats/text_lines.h"

#include <algorithm>
#include <charconv>

namespace supple {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

}  // namespace

TextLines::TextLines(std::string_view text) : rest_(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0)) {}

bool TextLines::next(std::string_view& line) {
    while (!rest_.empty()) {
        const auto end = std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
        line = trimmed({rest_.begin(), end});
        rest_ = {end, rest_.end()};
        if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
        ++number_;
        if (!line.empty()) return true;
    }
    return false;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view take_word(std::string_view& line) {
    const std::string_view word(line.begin(), std::ranges::find_if(line, is_blank));
    line = trimmed(line.substr(word.size()));
    return word;
}

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    return number;
}

}  // namespace supple
