#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace supple::testing {

struct Outcome {
    int exit_code = 0;
    std::string out, errors;
};

// Runs a command line in this process. Paths convert to strings with to_text.
Outcome run_supple(std::vector<std::string> arguments);

// The same with --json added. The test fails unless the exit code is as given and all of the output is one object.
nlohmann::json run_supple_json(std::vector<std::string> arguments, int exit_code = 0);

}  // namespace supple::testing
