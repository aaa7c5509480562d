#include "scene/names.h"

#include <fmt/core.h>

#include "base/text.h"

namespace supple {

std::string quote(std::string_view name) {
    constexpr size_t kMostBytes = 120;
    return fmt::format("\"{}\"{}", printable(name.substr(0, kMostBytes)), name.size() > kMostBytes ? "..." : "");
}

std::string quote_list(std::span<const std::string> names) {
    constexpr size_t kMostNames = 8;
    std::string list = names.empty() ? "none" : "";
    for (size_t i = 0; i < names.size() && i < kMostNames; ++i) list += (i == 0 ? "" : ", ") + quote(names[i]);
    return names.size() > kMostNames ? fmt::format("{} and {} more", list, names.size() - kMostNames) : list;
}

std::string UniqueNames::claim(const std::string& name) {
    std::string unique = name;
    while (!uses_.emplace(unique, 1).second) unique = fmt::format("{}#{}", name, ++uses_[name]);
    return unique;
}

}  // namespace supple
