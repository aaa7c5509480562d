#include "base/file.h"

#include <gmock/gmock.h>

#include <csignal>

#include "support/errors.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using ::testing::StartsWith;

size_t file_count(const TemporaryFolder& folder) {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(OutputFile, AppearsWholeAtCommit) {
    const TemporaryFolder folder;
    OutputFile file(folder / "new/a.txt");
    file.append("abcdef");
    file.overwrite(1, "XY", 2);
    file.append("g");
    EXPECT_FALSE(exists(folder / "new/a.txt"));
    file.commit();
    EXPECT_EQ(read_file(folder / "new/a.txt"), "aXYdefg");
}

TEST(OutputFile, LeavesThePreviousFileWhenAbandoned) {
    const TemporaryFolder folder;
    write_file(folder / "a.txt", "old");
    OutputFile(folder / "a.txt").append("new");
    EXPECT_EQ(read_file(folder / "a.txt"), "old");
    EXPECT_EQ(file_count(folder), 1);
}

TEST(OutputFile, LeavesThePreviousFileAndNoLitterWhenTerminated) {
    const TemporaryFolder folder;
    write_file(folder / "a.txt", "old");
    const auto write_until_terminated = [&] {
        OutputFile file(folder / "a.txt");
        file.append(std::string(3'000'000, 'x'));
        std::raise(SIGTERM);
    };
    EXPECT_EXIT(write_until_terminated(), ::testing::KilledBySignal(SIGTERM), "");
    EXPECT_EQ(read_file(folder / "a.txt"), "old");
    EXPECT_EQ(file_count(folder), 1);
}

TEST(OutputFile, RefusesAFolder) {
    const TemporaryFolder folder;
    EXPECT_THAT(error_of([&] { write_file(folder.path(), "x"); }), StartsWith("file_unwritable"));
}

TEST(InputFile, NamesWhatIsWrong) {
    const TemporaryFolder folder;
    write_file(folder / "short", "abc");
    EXPECT_THAT(error_of([&] { read_file(folder / "absent"); }), StartsWith("file_not_found"));
    EXPECT_THAT(error_of([&] { read_file(folder.path()); }), StartsWith("file_unreadable"));
    EXPECT_THAT(error_of([&] { InputFile(folder / "short").read_at<uint32_t>(0); }), StartsWith("file_truncated"));
}

}  // namespace
}  // namespace supple::testing
