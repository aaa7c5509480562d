#pragma once

#include <filesystem>

namespace supple::testing {

// The root of the checkout that the tests were built from.
std::filesystem::path source_folder();

}  // namespace supple::testing
