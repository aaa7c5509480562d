#include <gtest/gtest.h>

#include <random>

#include "fuzz/seeds.h"
#include "fuzz/targets.h"

namespace supple::testing {
namespace {

TEST(Fuzz, EveryTargetReadsItsCorpusAndSurvivesChangesToIt) {
    constexpr std::string_view kLetters("\0\1\x7f\x80\xff{}[],:\"-e0129 \n", 20);
    std::mt19937 engine(7);
    for (const FuzzTarget& target : fuzz_targets()) {
        SCOPED_TRACE(target.name);
        int refused = 0;
        for (const std::string& seed : fuzz_seeds(target.name)) {
            EXPECT_TRUE(target.run(seed));
            for (int trial = 0; trial < 500; ++trial) {
                std::string bytes = seed;
                const size_t at = engine() % bytes.size();
                bytes[at] = trial % 2 == 0 ? kLetters[engine() % kLetters.size()] : static_cast<char>(engine());
                if (trial % 10 == 0) bytes.resize(at);
                refused += target.run(bytes) ? 0 : 1;
            }
        }
        EXPECT_GT(refused, 0);
    }
}

}  // namespace
}  // namespace supple::testing
