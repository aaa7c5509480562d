#include "base/archive.h"

#include <gmock/gmock.h>

#include "base/file.h"
#include "support/files.h"

namespace supple::testing {
namespace {

struct Record {
    char letter = 0;
    double number = 0;
    std::vector<std::string> names;
    std::map<int, std::optional<float>> table;

    bool operator==(const Record&) const = default;
};
SUPPLE_FIELDS(Record, letter, number, names, table)

TEST(Archive, GivesBackWhatWasSavedAndNothingOfADamagedFile) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder / "record";
    const std::vector<Record> saved = {{'a', 1.5, {"", std::string(3'000'000, 'x')}, {{1, 2.0F}, {2, {}}}}, {}};
    std::vector<Record> loaded;
    const auto load = [&](const char* kind) {
        return load_archive(path, kind, [&](Archive& archive) { archive(loaded); });
    };
    EXPECT_FALSE(load("records 1"));
    save_archive(path, "records 1", [&](Archive& archive) { archive(saved); });
    EXPECT_FALSE(load("records 2"));
    ASSERT_TRUE(load("records 1"));
    EXPECT_TRUE(loaded == saved);
    EXPECT_EQ(hash_of(loaded), hash_of(saved));

    loaded.clear();
    EXPECT_NE(hash_of(loaded), hash_of(saved));
    std::string bytes = read_file(path);
    write_file(path, bytes.substr(0, bytes.size() - 1));
    EXPECT_FALSE(load("records 1"));
    ++bytes[bytes.size() / 2];
    write_file(path, bytes);
    EXPECT_FALSE(load("records 1"));
    EXPECT_TRUE(loaded.empty());
}

}  // namespace
}  // namespace supple::testing
