#include "base/file.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <deque>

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
        std::deque<OutputFile> waiting;
        for (int index = 0; index < 40; ++index) waiting.emplace_back(folder / std::to_string(index)).close();
        OutputFile file(folder / "a.txt");
        file.append(std::string(3'000'000, 'x'));
        std::raise(SIGTERM);
    };
    EXPECT_EXIT(write_until_terminated(), ::testing::KilledBySignal(SIGTERM), "");
    EXPECT_EQ(read_file(folder / "a.txt"), "old");
    EXPECT_EQ(file_count(folder), 1);
}

TEST(OutputFile, RefusesAtOnceANameThatItCouldNeverTake) {
    const TemporaryFolder folder;
    write_file(folder / "file", "x");
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    for (const std::string& name : {std::string(), {"."}, {"pipe"}, {"file/below"}, std::string(300, 'x')})
        EXPECT_THAT(error_of([&] { require_writable(folder / name); }), StartsWith("file_unwritable")) << name;
    require_writable(folder / "new");
    EXPECT_EQ(file_count(folder), 2);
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
