#include "formats/shards/record.h"

#include "base/file.h"
#include "support/files.h"
#include "support/source.h"

namespace supple::testing {
namespace {

TEST(SimulationRecord, OfTheFirstVersionIsReadAndOnlyForItsOwnCache) {
    const TemporaryFolder folder;
    copy(source_folder() / "tests/formats/shards/version1.simulated", folder / "rom.abc.simulated");
    write_file(folder / "rom.abc", "a cache");
    EXPECT_EQ(read_simulation_record(folder / "rom.abc"), (SimulationRecord{77, 100, {20, 39}, {10, 89}}));
    write_file(folder / "rom.abc", "another");
    EXPECT_EQ(read_simulation_record(folder / "rom.abc"), std::nullopt);
}

TEST(ShardFiles, AreNamedAfterTheirCache) {
    EXPECT_EQ(shard_file("sim/rom.abc", 7), "sim/rom.0007.abc");
    EXPECT_EQ(shard_file("take#1/rom_##.pc2", 7), "take#1/rom_07.pc2");
    EXPECT_EQ(shard_file("#.abc", 12345), "12345.abc");
    for (const char* cache : {"sim/rom.abc", "sim/rom.#.abc", "sim/rom_###.pc2"})
        EXPECT_EQ(recorded_curves_file(cache), "sim/rom.simulated.csv");
}

}  // namespace
}  // namespace supple::testing
