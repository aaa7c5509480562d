#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace supple {

// For messages: in quotes, cut if long, with control characters and bytes that are not UTF-8 escaped.
std::string quote(std::string_view name);
// The first few, quoted, and how many more there are.
std::string quote_list(std::span<const std::string> names);

// Hands out each name once: the second "arm" becomes "arm#2".
class UniqueNames {
public:
    std::string claim(const std::string& name);

private:
    std::unordered_map<std::string, size_t> uses_;
};

}  // namespace supple
