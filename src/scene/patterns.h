#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace supple {

// In a pattern, * stands for any letters and ? for one. Case is ignored, and a name's namespace may be left out.
bool matches(std::string_view pattern, std::string_view name);

// The indices of the names that match. None is an Error, in which `what` is such as "bone".
std::vector<size_t> find_matches(std::string_view pattern, std::span<const std::string> names, std::string_view what);

}  // namespace supple
