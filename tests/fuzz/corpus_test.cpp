#include <gtest/gtest.h>

#include <algorithm>
#include <array>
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

// Too long for a fuzzer to come upon.
TEST(Fuzz, EndlessNestingIsRefusedWithoutOverflowingTheStack) {
    const std::vector<std::array<std::string_view, 4>> cases{
        {"project", "", "a.", "a = 1"},
        {"project", "[", "a.", "a]"},
        {"project", "a = ", "[", ""},
        {"maya", "<Autodesk_Cache_File>", "<a>", ""},
        {"bvh", "HIERARCHY\nROOT ", "a {OFFSET 0 0 0\nJOINT ", ""}};
    for (const auto& [name, start, level, end] : cases) {
        std::string text(start);
        for (int depth = 0; depth < 200'000; ++depth) text += level;
        EXPECT_FALSE(std::ranges::find(fuzz_targets(), name, &FuzzTarget::name)->run(text.append(end)))
            << start << level;
    }
}

}  // namespace
}  // namespace supple::testing
