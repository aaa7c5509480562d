#include <gmock/gmock.h>

#include <cstring>

#include "base/file.h"
#include "support/caches.h"
#include "support/errors.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Pc2 : public ::testing::Test {
protected:
    Pc2() {
        CacheLayout layout = two_meshes();
        layout.frame_numbers = {10, 10.5, 11};
        write_cache(path, layout, frames);
    }

    std::string error_with(const std::string& bytes) const {
        write_file(folder / "other", bytes);
        return error_of([&] { open_cache(folder / "other"); });
    }

    std::string with_word(size_t offset, int32_t word) const {
        std::string bytes = read_file(path);
        std::memcpy(&bytes[offset], &word, sizeof word);
        return bytes;
    }

    TemporaryFolder folder;
    std::filesystem::path path = folder / "a.PC2";
    std::vector<std::vector<Point>> frames = distinct_frames(3, 7);
};

TEST_F(Pc2, ReadsBackPointsAndFrameNumbers) {
    EXPECT_EQ(read_frames(path), frames);
    EXPECT_THAT(open_cache(path)->layout().frame_numbers, ElementsAre(10, 10.5, 11));
    EXPECT_TRUE(open_cache(path)->layout().seconds.empty());
    EXPECT_THAT(open_cache(path, {.frames_per_second = 2})->layout().seconds, ElementsAre(5, 5.25, 5.5));
}

TEST_F(Pc2, HoldsOnlyTheChosenFrames) {
    EXPECT_THAT(read_frames(path, {.frames = {1, 1}}), ElementsAre(frames[1]));
    EXPECT_EQ(open_cache(path, {.frames = {1}})->layout().describe_frame(1), "frame 2 (the file's frame 11)");
    EXPECT_THAT(error_of([&] { open_cache(path, {.frames = {1, 3}}); }), HasSubstr("Stay within --frames 0:2"));
    EXPECT_THAT(error_of([&] { open_cache(path, {.frames = {3}}); }), StartsWith("frames_out_of_range"));
}

TEST_F(Pc2, RefusesEveryLengthButTheDeclaredOne) {
    const std::string bytes = read_file(path);
    for (size_t length = 11; length < bytes.size(); length += 7) {
        EXPECT_THAT(error_with(bytes.substr(0, length)), StartsWith("file_truncated")) << length;
    }
    EXPECT_THAT(error_with(bytes + "x"), HasSubstr("holds 3 whole frames and 1 more bytes"));
}

TEST_F(Pc2, RefusesAbsurdHeaders) {
    for (const size_t offset : {12, 16, 28}) {
        for (const int32_t word : {0, -1, 2, INT32_MAX, INT32_MIN}) {
            EXPECT_NE(error_with(with_word(offset, word)), "no error") << offset << " " << word;
        }
    }
    EXPECT_THAT(error_with(with_word(20, -1)), HasSubstr("not a number"));
}

TEST_F(Pc2, SaysWhatAnotherFileIs) {
    EXPECT_THAT(error_with(""), HasSubstr("It is empty"));
    EXPECT_THAT(error_with("Kaydara FBX Binary  "), HasSubstr("It is an FBX scene"));
    EXPECT_THAT(error_with("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
    EXPECT_THAT(error_with("\x89HDF\r\n\x1a\n"), HasSubstr("Ogawa"));
    EXPECT_THAT(error_of([&] { open_cache(path, {.object = "body"}); }), StartsWith("object_not_found"));
}

TEST_F(Pc2, IsNotReplacedByAnUnfinishedWrite) {
    CacheLayout layout = two_meshes();
    layout.frame_count = 2;
    const auto writer = create_cache(path, layout);
    writer->write(frames[2]);
    EXPECT_THROW(writer->finish(), std::logic_error);
    EXPECT_EQ(read_frames(path), frames);
}

}  // namespace
}  // namespace supple::testing
