#pragma once

#include <string>
#include <string_view>

namespace supple {

// One line of valid UTF-8 that a terminal shows as it is: control characters and invalid bytes become \xNN.
std::string printable(std::string_view text);

// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace supple
