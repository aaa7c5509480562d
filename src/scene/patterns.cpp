#include "scene/patterns.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "scene/names.h"

namespace supple {
namespace {

size_t next_letter(std::string_view text, size_t at) {
    do ++at;
    while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80);
    return at;
}

// Only the last star need ever be tried again.
bool matches_whole(std::string_view pattern, std::string_view name) {
    size_t star = std::string_view::npos, resume = 0, at = 0;
    for (size_t letter = 0; letter < name.size();) {
        const char wanted = at < pattern.size() ? pattern[at] : '\0';
        if (wanted == '*') {
            star = ++at;
            resume = letter;
        } else if (at < pattern.size() && (wanted == '?' || wanted == name[letter])) {
            letter = wanted == '?' ? next_letter(name, letter) : letter + 1;
            ++at;
        } else if (star != std::string_view::npos) {
            at = star;
            letter = resume = next_letter(name, resume);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

}  // namespace

bool matches(std::string_view pattern, std::string_view name) {
    const std::string wanted = lower_case(pattern), whole = lower_case(name);
    return matches_whole(wanted, whole) || matches_whole(wanted, whole.substr(whole.rfind(':') + 1));
}

std::vector<size_t> find_matches(std::string_view pattern, std::span<const std::string> names, std::string_view what) {
    std::vector<size_t> found;
    for (size_t index = 0; index < names.size(); ++index) {
        if (matches(pattern, names[index])) found.push_back(index);
    }
    if (!found.empty()) return found;
    throw Error("name_not_found", fmt::format("no {} matches {}", what, quote(pattern)),
                fmt::format("There are {}.", quote_list(names)),
                "Check the spelling, and put a pattern with * in quotes; `supple inspect` lists all names.");
}

}  // namespace supple
