// Equal examples train equally, so a repair is judged by comparing the skin and the truth of every vertex in every
// frame with the clean pair's.
#include "dataset/faults.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace supple::testing {
namespace {

using ::testing::HasSubstr;

// Half a percent of the tube's bulge.
constexpr float kRightCm = 0.01F;

uint32_t from_environment(const char* name, uint32_t otherwise) {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : static_cast<uint32_t>(std::stoul(text));
}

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
    std::mt19937 random(from_environment("SUPPLE_FAULT_SEED", 1));
    for (const Fault& fault : all_faults()) {
        for (const bool smooth : {false, true}) {
            SpoiledExport files(smooth, random() % 100);
            fault.spoil(files, random);
            const CheckedDataset checked = files.check(folder);
            const std::string found = to_lines(checked.findings);
            SCOPED_TRACE(fmt::format("{}, in {}\n{}", fault.name, smooth ? "smooth motion" : "random poses", found));
            if (*fault.finding == 0) {
                EXPECT_EQ(found, "");
            } else {
                EXPECT_THAT(found, HasSubstr(std::string(fault.finding) + ":"));
            }
            EXPECT_GE(checked.data ? checked.data->frame_count() : 0, fault.least_frames);
            if (!checked.data) continue;
            EXPECT_LT(files.worst_miss(*checked.data), kRightCm + fault.harm_cm);
            EXPECT_TRUE(files.is_welded(*checked.data));
        }
    }
}

TEST(Faults, InThreesNoneIsSilentlyWrong) {
    const TemporaryFolder folder;
    const uint32_t first = from_environment("SUPPLE_FAULT_SEED", 0),
                   trials = from_environment("SUPPLE_FAULT_TRIALS", 50);
    size_t repairable = 0, repaired = 0, refused = 0;
    for (uint32_t seed = first; seed < first + trials; ++seed) {
        std::mt19937 random(seed);
        std::vector<Fault> faults;
        std::ranges::sample(all_faults(), std::back_inserter(faults), 3, random);
        SpoiledExport files(seed % 2 == 0, seed);
        for (const Fault& fault : faults) fault.spoil(files, random);
        const CheckedDataset checked = files.check(folder);
        const std::string found = to_lines(checked.findings);
        const std::string title =
            fmt::format("seed {}: {}, {}, {}", seed, faults[0].name, faults[1].name, faults[2].name);
        SCOPED_TRACE(fmt::format("{}\n{}", title, found));
        const bool can_be_repaired = std::ranges::all_of(faults, &Fault::is_repaired);
        repairable += can_be_repaired ? 1 : 0;
        if (!checked.data) {
            ++refused;
            if (can_be_repaired) fmt::print("refused, {}: {}\n", title, checked.findings.back().code);
            continue;
        }
        repaired += can_be_repaired ? 1 : 0;
        // A finding excuses only the harm that its own fault does.
        float excused = 0;
        for (const Fault& fault : faults) excused += found.find(fault.finding) == std::string::npos ? 0 : fault.harm_cm;
        // Rounding may leave the least of the offsets too unsure to remove.
        if (excused > 0 && found.find("warning cache_offset") != std::string::npos) excused += 0.5F;
        EXPECT_LT(files.worst_miss(*checked.data), kRightCm + excused);
        EXPECT_TRUE(files.is_welded(*checked.data));
    }
    fmt::print("{} of {} repairable sets were repaired; {} of all {} were refused\n", repaired, repairable, refused,
               trials);
    // Refusing is allowed, but must stay the exception.
    EXPECT_GE(repaired * 4, repairable * 3);
}

}  // namespace
}  // namespace supple::testing
