#pragma once

#include <gtest/gtest.h>

#include "base/error.h"
#include "base/system.h"
#include "compute/device.h"

namespace supple::testing {

// Its tests run under the validation layers, and are skipped where there is no device.
class OnGpu : public ::testing::Test {
protected:
    void SetUp() override {
        system::set_variable("SUPPLE_GPU_VALIDATION", "1");
        try {
            device_ = std::make_unique<compute::Device>();
        } catch (const Error& error) {
            GTEST_SKIP() << error.what();
        }
    }

    void TearDown() override { EXPECT_EQ(device_ ? device_->complaints() : 0, 0U); }

    const compute::Device& device() const { return *device_; }

private:
    std::unique_ptr<compute::Device> device_;
};

}  // namespace supple::testing
