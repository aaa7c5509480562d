#include "support/files.h"

#include <cstdlib>
#include <random>
#include <string>

namespace supple::testing {
namespace fs = std::filesystem;

fs::path shared_data() {
    const char* chosen = std::getenv("SUPPLE_SHARED");
    return fs::path(SUPPLE_SOURCE_DIR) / (chosen != nullptr ? chosen : "../shared") / "data";
}

TemporaryFolder::TemporaryFolder()
    : path_(fs::temp_directory_path() / ("supple-test-" + std::to_string(std::random_device()()))) {
    fs::create_directories(path_);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace supple::testing
