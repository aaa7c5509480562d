#include <gmock/gmock.h>

#include <random>

#include "formats/alembic/made_archive.h"
#include "support/caches.h"
#include "support/errors.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using alembic::bytes_of;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class AlembicDamage : public ::testing::Test {
protected:
    AlembicDamage() {
        MadeArchive made(path, {{0.04, {1}}, {alembic::TimeSampling::kNeverRepeats, {1, 1.04, 1.08}}});
        const MadeArchive::Xform turn{{alembic::XformOp::kRotateY}, {{0}, {30}, {60}}, 2};
        made.finish({made.xform("x", turn, {made.mesh("m", {distinct_frames(3, 3), 1})}), made.instance("i", "/x")});
        whole = read_file(path);
    }

    // Flushing, as write_file does and as some systems do on overwriting, would take most of the time.
    void put(const std::string& bytes) const {
        remove(path);
        std::ofstream(path, std::ios::binary) << bytes;
    }
    std::string refusal() const {
        return error_of([&] { read_frames(path); });
    }
    std::string refusal_of(const std::string& bytes) const {
        put(bytes);
        return refusal();
    }
    std::string replaced(size_t offset, std::string_view bytes) const {
        return std::string(whole).replace(offset, bytes.size(), bytes);
    }

    // Any exception but an Error fails the test, and so does a crash.
    size_t count_refusals(const std::string& original, uint32_t seed, int rounds) const {
        std::mt19937_64 random(seed);
        size_t refused = 0;
        for (int round = 0; round < rounds; ++round) {
            std::string bytes = original;
            const size_t at = random() % (bytes.size() - 8);
            const std::array<uint64_t, 6> words{0,
                                                UINT64_MAX,
                                                random(),
                                                random() % bytes.size(),
                                                bytes.size() - 1,
                                                alembic::kDataBit | random() % bytes.size()};
            const size_t width = size_t{1} << random() % 4;
            bytes.replace(at, width, bytes_of(words[random() % words.size()]).substr(0, width));
            put(bytes);
            const std::string message = error_of([&] {
                const auto cache = open_cache(path);
                for (size_t frame = 0; frame < std::min<size_t>(cache->layout().frame_count, 30); ++frame)
                    read_frame(*cache, frame);
            });
            if (message == "no error") continue;
            EXPECT_THAT(message, HasSubstr("a.abc"));
            ++refused;
        }
        return refused;
    }

    TemporaryFolder folder;
    std::filesystem::path path = folder / "a.abc";
    std::string whole;
};

TEST_F(AlembicDamage, EveryTruncationIsRefused) {
    ASSERT_EQ(refusal(), "no error");
    for (size_t length = 5; length < whole.size(); ++length) {
        ASSERT_THAT(refusal_of(whole.substr(0, length)), StartsWith("file_truncated")) << length;
    }
}

TEST_F(AlembicDamage, AnUnfinishedExportIsNamedAsSuch) {
    EXPECT_THAT(refusal_of(replaced(5, bytes_of('\0'))), StartsWith("cache_unfinished"));
}

TEST_F(AlembicDamage, AnAlteredPointIsNoticedAndPlaced) {
    const size_t offset = whole.find(bytes_of(distinct_frames(3, 3)[2][1]));
    EXPECT_THAT(refusal_of(replaced(offset, "\x01")), AllOf(HasSubstr("sample 2 of /x/m"), HasSubstr("digest")));
}

TEST_F(AlembicDamage, AWriterThatLeavesDigestsBlankIsStillRead) {
    const auto expected = read_frames(path);
    const auto blank = [&](std::string_view values) {
        whole = replaced(whole.find(values) - 16, std::string(16, '\0'));
    };
    for (const auto& points : distinct_frames(3, 3)) blank(alembic::bytes_of_all(points));
    for (const std::vector<int32_t>& values : {std::vector{2, 1, 0}, std::vector{3}}) {
        const alembic::Digest digest = alembic::sample_digest(alembic::bytes_of_all(values));
        whole = replaced(whole.find(bytes_of(digest)), std::string(16, '\0'));
    }
    put(whole);
    EXPECT_EQ(read_frames(path), expected);
}

TEST_F(AlembicDamage, CyclesWildLinksAndAbsurdCountsAreNamed) {
    const alembic::Group top = [&] {
        const alembic::OgawaReader ogawa(path);
        return ogawa.group(ogawa.root(), 2);
    }();
    const size_t count_at = top.offset - 8, first_child_at = top.offset + 8;
    EXPECT_THAT(refusal_of(replaced(first_child_at, bytes_of(uint64_t{count_at}))), HasSubstr("is damaged"));
    EXPECT_THAT(refusal_of(replaced(first_child_at, bytes_of(uint64_t{1} << 40))), HasSubstr("leads outside the file"));
    EXPECT_THAT(refusal_of(replaced(count_at, bytes_of(uint64_t{1} << 61))), HasSubstr("passes the end of the file"));

    MadeArchive made(path);
    const auto shared = made.group("twice", {});
    made.finish({shared, shared});
    EXPECT_THAT(refusal(), HasSubstr("holds itself, or has two parents"));
}

TEST_F(AlembicDamage, InstancesThatLoopDangleOrMultiplyAreRefused) {
    const auto refusal_with = [&](const std::string& source) {
        MadeArchive made(path);
        made.finish({made.group("a", {made.instance("i", source)})});
        return refusal();
    };
    EXPECT_THAT(refusal_with("/a/i"), HasSubstr("its own source"));
    EXPECT_THAT(refusal_with("/a"), HasSubstr("nest more than 500 deep"));
    EXPECT_THAT(refusal_with("/b"), HasSubstr("/b, does not exist"));

    MadeArchive made(path);
    MadeArchive::Objects levels{made.group("0", {})};
    for (int level = 1; level < 60; ++level) {
        const std::string below = std::to_string(level - 1);
        levels.push_back(made.group(std::to_string(level), {made.instance("a", below), made.instance("b", below)}));
    }
    made.finish(levels);
    EXPECT_THAT(refusal(), HasSubstr("more than 1000000 objects"));
}

TEST_F(AlembicDamage, FacesTransformsAndTimesThatDoNotAddUpAreRefused) {
    const auto refusal_with = [&](const MadeArchive::Mesh& mesh, const MadeArchive::Xform& xform = {},
                                  const alembic::TimeSampling& sampling = {}) {
        MadeArchive made(path, {sampling});
        made.finish({made.xform("x", xform, {made.mesh("m", mesh)})});
        return refusal();
    };
    constexpr double kNever = alembic::TimeSampling::kNeverRepeats;
    EXPECT_EQ(refusal_with({}), "no error");
    EXPECT_THAT(refusal_with({.corners = {{0, 1, 3}}}), HasSubstr("beyond the mesh's 3"));
    EXPECT_THAT(refusal_with({.corners = {{0, 1, -1}}}), HasSubstr("beyond the mesh's 3"));
    EXPECT_THAT(refusal_with({.sizes = {{4, -1}}}), HasSubstr("more corners than are stored"));
    EXPECT_THAT(refusal_with({}, {{alembic::XformOp::kScale}, {{1, 1}}}), HasSubstr("a transform above /x/m"));
    EXPECT_THAT(refusal_with({}, {{alembic::XformOp::kRotateX}, {{1, 1}}}), HasSubstr("more values"));
    EXPECT_THAT(refusal_with({distinct_frames(3, 3), 1}, {}, {kNever, {0, 1}}), HasSubstr("samples without a time"));
    EXPECT_THAT(refusal_with({}, {}, {kNever, {1, 0}}), HasSubstr("rising order"));
    EXPECT_THAT(refusal_with({}, {}, {0, {0}}), HasSubstr("interval"));
    EXPECT_THAT(refusal_with({}, {}, {NAN, {0}}), HasSubstr("interval"));
}

// Digests do not guard the times, nor against a link that is bent exactly onto another sample.
TEST_F(AlembicDamage, AnInvertedByteOutsideTheTimesMovesNoPointUnnoticed) {
    const auto expected = read_frames(path);
    const alembic::Block times = [&] {
        const alembic::OgawaReader ogawa(path);
        return ogawa.block(ogawa.root(), 4);
    }();
    const size_t choice_of_times = whole.find("\x05.vals") - 1;
    for (size_t at = 0; at < whole.size(); ++at) {
        if (at == choice_of_times || (at >= times.offset && at < times.offset + times.size)) continue;
        if (refusal_of(replaced(at, bytes_of(static_cast<char>(~whole[at])))) != "no error") continue;
        EXPECT_TRUE(read_frames(path) == expected) << at;
    }
}

TEST_F(AlembicDamage, RandomDamageGivesAnErrorThatNamesTheFile) { EXPECT_GT(count_refusals(whole, 1, 3000), 1500); }

TEST_F(AlembicDamage, RandomDamageToRealArchivesDoesToo) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* name : {"made_instances_sampling.abc", "maya2012_animated_cube.abc", "usd_cube_anim.abc"}) {
        EXPECT_GT(count_refusals(read_file(shared_data() / "alembic" / name), 2, 400), 40) << name;
    }
}

}  // namespace
}  // namespace supple::testing
