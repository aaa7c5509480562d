#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

namespace supple {

// "a, b, c and 12 more", so that a message stays short on any rig.
inline std::string list_some(const std::vector<std::string>& items) {
    const size_t shown = std::min<size_t>(items.size(), 6);
    std::string text;
    for (size_t index = 0; index < shown; ++index) text += (index == 0 ? "" : ", ") + items[index];
    return shown == items.size() ? text : text + " and " + std::to_string(items.size() - shown) + " more";
}

// Rising frames as --exclude-frames takes them, such as "3,10:19".
std::string list_frames(const std::vector<size_t>& frames);

inline std::string millimetres(double mm) {
    return mm < 100 ? fmt::format("{:.3g} mm", mm) : fmt::format("{:.0f} mm", mm);
}

}  // namespace supple
