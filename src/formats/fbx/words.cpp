#include "formats/fbx/words.h"

#include <algorithm>
#include <charconv>

namespace supple::fbx {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; }

bool is_punctuation(char letter) {
    return letter == ',' || letter == ':' || letter == ';' || letter == '{' || letter == '}' || letter == '"';
}

template <class Number>
bool parse_whole(std::string_view word, Number& number) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size();
}

}  // namespace

size_t skip_blanks(std::string_view text, size_t at) {
    while (at < text.size() && (is_blank(text[at]) || text[at] == ';'))
        at = text[at] == ';' ? text.find_first_of("\r\n", at) : at + 1;
    return std::min(at, text.size());
}

std::string_view word_at(std::string_view text, size_t at) {
    size_t end = at;
    while (end < text.size() && !is_blank(text[end]) && !is_punctuation(text[end])) ++end;
    return text.substr(at, end - at);
}

Value parse_word(std::string_view word) {
    const std::string_view digits = word.starts_with('+') ? word.substr(1) : word;
    Value value{.kind = Value::Kind::kInteger};
    if (parse_whole(digits, value.integer)) {
        value.real = static_cast<double>(value.integer);
        return value;
    }
    value.kind = Value::Kind::kReal;
    return parse_whole(digits, value.real) ? value : Value{.bytes = word};
}

}  // namespace supple::fbx
