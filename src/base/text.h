#pragma once

#include <string>
#include <string_view>

namespace supple {

// One line of valid UTF-8 that a terminal shows as it is: control characters and invalid bytes become \xNN.
std::string printable(std::string_view text);

// Such as "1 frame" or "2 frames". The plural is by default the singular with an s.
std::string counted(size_t count, std::string_view singular, std::string_view plural = {});

// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace supple
