// Equal data trains equally, so a repair is judged by comparing every vertex of every frame with the clean pair's.
#include "dataset/faults.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace supple::testing {
namespace {

using ::testing::HasSubstr;

// Half a percent of the tube's bulge.
constexpr float kRightCm = 0.01F;

TEST(Faults, ACleanPairGetsNoFinding) {
    const TemporaryFolder folder;
    for (uint32_t seed = 0; seed < 6; ++seed)
        EXPECT_EQ(to_lines(TubeExport(seed % 2 == 0, seed).check(folder).findings), "");
}

TEST(Faults, ASwingThatBuildsUpIsNoExplosion) {
    const TemporaryFolder folder;
    TubeExport files(true);
    for (size_t frame = 45; frame < 60; ++frame) {
        for (size_t vertex = 100; vertex < 400; ++vertex) {
            files.frames[frame][vertex].x += static_cast<float>((frame - 44) * (vertex - 100)) / 100;
        }
    }
    CheckedDataset checked = files.check(folder);
    EXPECT_EQ(usable(checked.data).frame_count(), 60U) << to_lines(checked.findings);
}

TEST(Faults, EachAloneIsRepairedOrGetsItsCode) {
    const TemporaryFolder folder;
    std::mt19937 random(1);
    for (const Fault& fault : all_faults()) {
        for (const bool smooth : {false, true}) {
            SCOPED_TRACE(fmt::format("{}, in {}", fault.name, smooth ? "smooth motion" : "random poses"));
            TubeExport files(smooth, random() % 100);
            fault.spoil(files, random);
            CheckedDataset checked = files.check(folder);
            EXPECT_THAT(to_lines(checked.findings), HasSubstr(std::string(fault.finding) + ":"));
            if (!fault.is_repaired) continue;
            EXPECT_TRUE(checked.data) << to_lines(checked.findings);
            if (!checked.data) continue;
            EXPECT_LT(files.worst_miss(*checked.data), kRightCm) << to_lines(checked.findings);
            EXPECT_GE(checked.data->frame_count(), std::min<size_t>(files.frames.size(), 50));
        }
    }
}

TEST(Faults, InThreesNoneIsSilentlyWrong) {
    const TemporaryFolder folder;
    const char* asked = std::getenv("SUPPLE_FAULT_TRIALS");
    const uint32_t trials = asked == nullptr ? 50 : static_cast<uint32_t>(std::stoul(asked));
    size_t repairable = 0, repaired = 0;
    for (uint32_t seed = 0; seed < trials; ++seed) {
        std::mt19937 random(seed);
        std::vector<Fault> faults;
        std::ranges::sample(all_faults(), std::back_inserter(faults), 3, random);
        TubeExport files(seed % 2 == 0, seed);
        for (const Fault& fault : faults) fault.spoil(files, random);
        const CheckedDataset checked = files.check(folder);
        const std::string found = to_lines(checked.findings);
        SCOPED_TRACE(
            fmt::format("seed {}: {}, {}, {}\n{}", seed, faults[0].name, faults[1].name, faults[2].name, found));
        const bool can_be_repaired = std::ranges::all_of(faults, &Fault::is_repaired);
        repairable += can_be_repaired ? 1 : 0;
        if (!checked.data) {
            if (can_be_repaired && asked != nullptr)
                fmt::print("refused, seed {}: {}, {}, {}: {}\n", seed, faults[0].name, faults[1].name, faults[2].name,
                           checked.findings.back().code);
            continue;
        }
        repaired += can_be_repaired ? 1 : 0;
        const auto is_named = [&](const Fault& fault) {
            return !fault.is_repaired && found.find(fault.finding) != std::string::npos;
        };
        if (std::ranges::none_of(faults, is_named)) {
            EXPECT_LT(files.worst_miss(*checked.data), kRightCm);
        }
    }
    fmt::print("{} of {} repairable sets were repaired\n", repaired, repairable);
    // Refusing is allowed, but must stay the exception.
    EXPECT_GE(repaired * 4, repairable * 3);
}

}  // namespace
}  // namespace supple::testing
