#include "base/parallel.h"

#include <gmock/gmock.h>

#include <vector>

#include "support/errors.h"

namespace supple::testing {
namespace {

TEST(ParallelFor, VisitsEveryIndexOnce) {
    std::vector<int> visits(1000);
    parallel_for(visits.size(), [&](size_t index) { ++visits[index]; });
    EXPECT_THAT(visits, ::testing::Each(1));
}

TEST(ParallelFor, ReportsTheFirstFailure) {
    const auto fail_from_seven = [](size_t index) {
        if (index >= 7) throw Error("failed", std::to_string(index), "", "");
    };
    EXPECT_EQ(error_of([&] { parallel_for(100, fail_from_seven); }), "failed: 7");
}

}  // namespace
}  // namespace supple::testing
