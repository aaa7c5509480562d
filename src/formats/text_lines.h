#pragma once

#include <optional>
#include <string_view>

// Lines, words and numbers of the plain text formats.
namespace supple {

class TextLines {
public:
    // Skips a byte order mark.
    explicit TextLines(std::string_view text);

    // Moves to the next line that is not blank, and trims it. Lines end in LF, CRLF or CR. False at the end.
    bool next(std::string_view& line);
    // Of the line last returned, from 1.
    size_t number() const { return number_; }

private:
    std::string_view rest_;
    size_t number_ = 0;
};

std::string_view trimmed(std::string_view text);

// Removes the first word from a trimmed line, which stays trimmed. Empty at the end.
std::string_view take_word(std::string_view& line);

// Nothing unless the whole word is a number. It may be infinite or NaN.
std::optional<double> parse_number(std::string_view word);

}  // namespace supple
