#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace supple::testing {

// Small files of our own making that a fuzz target accepts.
std::vector<std::string> fuzz_seeds(std::string_view target);

}  // namespace supple::testing
