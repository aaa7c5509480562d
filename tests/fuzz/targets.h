#pragma once

#include <span>
#include <string_view>

namespace supple::testing {

// Reads any bytes as one format, and uses all that they hold. False if they are refused. Any exception is a fault.
struct FuzzTarget {
    std::string_view name;
    bool (*run)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace supple::testing
