#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/file.h"
#include "formats/samples.h"
#include "support/caches.h"
#include "support/errors.h"
#include "support/files.h"

// MDD, Maya caches and OBJ sequences, on files of our own.
namespace supple::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string refusal(const std::filesystem::path& path) {
    return error_of([&] { read_frames(path); });
}

TEST(Mdd, IsKnownByItsSizeWithOrWithoutAnUncountedFrame) {
    const TemporaryFolder folder;
    const Frames frames = distinct_frames(3, 2);
    for (const size_t extra : {0, 24}) {
        write_file(folder / "a.bin", sample_mdd(frames) + std::string(extra, 'x'));
        EXPECT_EQ(read_frames(folder / "a.bin"), frames);
    }
    const auto cache = open_cache(folder / "a.bin", {.frames = {1, 2}});
    EXPECT_EQ(cache->layout().frames_per_second, 25);
    EXPECT_THAT(cache->layout().frame_numbers, ElementsAre(2, 3));
    EXPECT_EQ(read_frame(*cache, 0), frames[1]);

    write_file(folder / "a.mdd", sample_mdd(frames).substr(0, 50));
    EXPECT_THAT(refusal(folder / "a.mdd"), HasSubstr("file_truncated"));
    write_file(folder / "a.mdd", sample_mdd(frames) + "x");
    EXPECT_THAT(refusal(folder / "a.mdd"), HasSubstr("cache_damaged"));
}

TEST(MayaCache, ReadsPositionsInEveryLayout) {
    const Frames frames = distinct_frames(3, 4);
    for (int layout = 0; layout < 8; ++layout) {
        SCOPED_TRACE(layout);
        const TemporaryFolder folder;
        const MayaSample sample{(layout & 1) != 0, (layout & 2) != 0, (layout & 4) != 0};
        const auto data_file = [&](size_t frame) {
            return folder / fmt::format("a{}.{}", sample.has_file_per_frame ? fmt::format("Frame{}", frame) : "",
                                        sample.is_wide ? "mcx" : "mc");
        };
        // The fourth is left from a longer cache.
        for (size_t frame = 0; frame < 4; ++frame)
            write_file(data_file(frame + 1),
                       sample.data(sample.has_file_per_frame ? Frames{frames[frame % 3]} : frames));
        EXPECT_THAT(refusal(data_file(2)), HasSubstr("a.xml, which does not exist"));
        write_file(folder / "a.xml", sample.description(3));
        EXPECT_EQ(read_frames(folder / "a.xml"), frames);

        const auto cache = open_cache(data_file(2), {.object = "hero:body", .frames = {1, 2}});
        EXPECT_EQ(cache->layout().frames_per_second, 30);
        EXPECT_THAT(cache->layout().frame_numbers, ElementsAre(2, 3));
        EXPECT_THAT(read_frame(*cache, 1), ElementsAre(frames[2][1], frames[2][2], frames[2][3]));

        write_file(folder / "a.xml", sample.description(5));
        EXPECT_THAT(refusal(folder / "a.xml"), HasSubstr("missing_frames"));
    }
}

TEST(MayaCache, KeepsIrregularTimes) {
    const Frames frames = distinct_frames(4, 2);
    for (const bool has_file_per_frame : {false, true}) {
        const TemporaryFolder folder;
        const MayaSample sample{false, false, has_file_per_frame, {200, 250, 600, 1400}};
        write_file(folder / "a.xml", sample.description(7));
        write_file(folder / "a.mc", sample.data(frames));
        const std::array names{"aFrame1.mc", "aFrame1Tick50.mc", "aFrame3.mc", "aFrame7.mc"};
        for (size_t frame = 0; frame < names.size(); ++frame)
            write_file(folder / names[frame], sample.data({frames[frame]}));
        EXPECT_THAT(open_cache(folder / "a.xml")->layout().frame_numbers, ElementsAre(1, 1.25, 3, 7));
        EXPECT_EQ(read_frames(folder / "a.xml"), frames);
    }
}

TEST(MayaCache, RefusesEveryCutAndAChangingMesh) {
    const TemporaryFolder folder;
    Frames frames = distinct_frames(2, 2);
    const std::string whole = MayaSample().data(frames);
    write_file(folder / "a.xml", MayaSample().description(2));
    for (size_t size = 0; size < whole.size(); size += 28) {
        write_file(folder / "a.mc", whole.substr(0, size));
        EXPECT_THAT(refusal(folder / "a.xml"), AnyOf(HasSubstr("file_truncated"), HasSubstr("missing_frames")));
    }
    frames[1].emplace_back(0);
    write_file(folder / "a.mc", MayaSample().data(frames));
    EXPECT_THAT(refusal(folder / "a.xml"), AllOf(HasSubstr("topology_changes"), HasSubstr("frame 1")));
}

TEST(ObjSequence, ReadsBackWhatWasWritten) {
    const TemporaryFolder folder;
    const Frames frames = distinct_frames(4, 7);
    write_cache(folder / "take2.obj", two_meshes(), frames);
    EXPECT_EQ(read_frames(folder / "take2.0002.obj"), frames);
    const auto eye = open_cache(folder / "take2.0000.obj", {.object = "eye"});
    EXPECT_THAT(eye->layout().tracks.at(0).faces.corners, ElementsAre(0, 1, 2));
    EXPECT_THAT(read_frame(*eye, 3), ElementsAre(frames[3][4], frames[3][5], frames[3][6]));

    const std::string last = read_file(folder / "take2.0003.obj");
    write_file(folder / "take2.0003.obj", last.substr(0, last.rfind("f ")));
    EXPECT_THAT(refusal(folder / "take2.0000.obj"), HasSubstr("topology_changes"));
    std::filesystem::remove(folder / "take2.0002.obj");
    EXPECT_THAT(refusal(folder / "take2.0000.obj"), HasSubstr("lacks frame 2"));
}

TEST(ObjSequence, LeavesTheEarlierOneWholeUnlessItIsFinished) {
    const TemporaryFolder folder;
    const Frames frames = distinct_frames(3, 7);
    write_cache(folder / "a.obj", two_meshes(), frames);
    {
        const auto writer = create_cache(folder / "a.obj", {two_meshes().tracks, 3});
        for (int frame = 0; frame < 2; ++frame) writer->write(frames[2]);
    }
    EXPECT_EQ(read_frames(folder / "a.0000.obj"), frames);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);
}

TEST(ObjSequence, IsOrderedByNumberAndNotByName) {
    const TemporaryFolder folder;
    for (const int number : {-5, 0, 5, 10})
        write_file(folder / fmt::format("a_{}.obj", number), fmt::format("v {} 0 0\n", number));
    write_file(folder / "a_7_old.obj", "v 1 1 1\n");
    const auto cache = open_cache(folder / "a_-5.obj");
    EXPECT_THAT(cache->layout().frame_numbers, ElementsAre(-5, 0, 5, 10));
    EXPECT_EQ(read_frame(*cache, 3)[0].x, 10);
}

TEST(ObjSequence, TakesEveryWayToSpellAMesh) {
    const TemporaryFolder folder;
    for (const char* text :
         {"o a\nv 0 0 0\nv 1.5 0 0\nv 0 1 0\nf 1 2 3",
          "\xef\xbb\xbf# C:\\\r\ng default\r\nv 0 0 0\r\nv 1.5 0 0\r\nv 0 1 0\r\ng a\r\nf 1/1 2/2 3/3",
          "v 0 0 0 1\rv\t+15e-1 0 0 1 1 1 # red\r v 0 \\\r1 0\rvn 0 0 1\ro a\rg b\rf -3//1 -2//1 -1//1"}) {
        write_file(folder / "a.obj", text);
        const auto cache = open_cache(folder / "a.obj");
        EXPECT_EQ(cache->layout().tracks.at(0).path, "/a") << text;
        EXPECT_THAT(cache->layout().tracks[0].faces.corners, ElementsAre(0, 1, 2));
        EXPECT_THAT(read_frame(*cache, 0), ElementsAre(Point(0), Point(1.5, 0, 0), Point(0, 1, 0)));
    }
    for (const char* line : {"v 1,5 0 0", "v 1 0", "V 1 0 0", "f 1 1 2", "f 0 1 1", "f 1 1"}) {
        write_file(folder / "a.obj", fmt::format("v 0 0 0\n{}\n", line));
        EXPECT_THAT(refusal(folder / "a.obj"), HasSubstr("At line 2")) << line;
    }
}

}  // namespace
}  // namespace supple::testing
