#include "cli/run_supple.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/program.h"

namespace supple::testing {

Outcome run_supple(std::vector<std::string> arguments) {
    std::ostringstream out, errors;
    const int exit_code = cli::run_program(std::move(arguments), {out, errors});
    return {exit_code, out.str(), errors.str()};
}

nlohmann::json run_supple_json(std::vector<std::string> arguments, int exit_code) {
    arguments.emplace_back("--json");
    const Outcome outcome = run_supple(std::move(arguments));
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.errors;
    nlohmann::json result = nlohmann::json::parse(outcome.out);
    EXPECT_TRUE(result.is_object()) << outcome.out;
    return result;
}

}  // namespace supple::testing
