#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace supple::testing {

// The folder of real exports: SUPPLE_SHARED, or `shared` beside the checkout.
std::filesystem::path shared_data();

// A new folder that is removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace supple::testing

#define SKIP_WITHOUT_SHARED_DATA()                                \
    if (!std::filesystem::exists(supple::testing::shared_data())) \
    GTEST_SKIP() << "No real exports at " << supple::testing::shared_data() << "; set SUPPLE_SHARED"
