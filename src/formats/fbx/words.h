#pragma once

#include <string_view>

#include "formats/fbx/document.h"

// The tokens of a text file.
namespace supple::fbx {

// The first position from `at` on that is no blank and in no comment. One runs from a semicolon to its line's end.
size_t skip_blanks(std::string_view text, size_t at);
// Up to the next blank or punctuation.
std::string_view word_at(std::string_view text, size_t at);
// What is no number comes back as a text.
Value parse_word(std::string_view word);

}  // namespace supple::fbx
