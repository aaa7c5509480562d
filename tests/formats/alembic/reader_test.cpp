#include <gmock/gmock.h>

#include "formats/alembic/made_archive.h"
#include "support/caches.h"
#include "support/errors.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using alembic::TimeSampling;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using enum alembic::XformOp;

class AlembicReader : public ::testing::Test {
protected:
    // One coordinate of one vertex, at each frame.
    std::vector<float> track_x(size_t vertex, const CacheOptions& options = {}) const {
        std::vector<float> values;
        for (const std::vector<Point>& points : read_frames(path, options)) values.push_back(points[vertex].x);
        return values;
    }

    std::string refusal(const CacheOptions& options = {}) const {
        return error_of([&] { open_cache(path, options); });
    }

    static MadeArchive::Mesh sliding(const std::vector<float>& places, uint32_t sampling) {
        MadeArchive::Mesh mesh{.samples = {}, .sampling = sampling};
        for (const float x : places) mesh.samples.push_back({{x, 0, 0}, {0, 1, 0}, {0, 0, 1}});
        return mesh;
    }

    TemporaryFolder folder;
    std::filesystem::path path = folder / "a.abc";
};

TEST_F(AlembicReader, AppliesEveryKindOfOperationWithTheFirstOutermost) {
    const std::vector<std::pair<MadeArchive::Xform, Point>> cases{
        {{{kScale}, {{2, 3, 4}}}, {2, 6, 12}},
        {{{kTranslate}, {{10, 20, 30}}}, {11, 22, 33}},
        {{{kRotateX}, {{90}}}, {1, -3, 2}},
        {{{kRotateY}, {{90}}}, {3, 2, -1}},
        {{{kRotateZ}, {{90}}}, {-2, 1, 3}},
        {{{kRotate}, {{5, 5, 5, 120}}}, {3, 1, 2}},
        {{{kRotate}, {{0, 0, 0, 0}}}, {1, 2, 3}},
        {{{kMatrix}, {{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1}}}, {8, 21, 33}},
        {{{kTranslate, kRotateZ, kScale}, {{10, 0, 0, 90, 2, 1, 1}}}, {8, 2, 3}},
        {{{kTranslate}, {}}, {1, 2, 3}},
    };
    for (const auto& [xform, expected] : cases) {
        MadeArchive made(path);
        made.finish({made.xform("x", xform, {made.mesh("m", {.samples = {{{1, 2, 3}, {}, {}}}})})});
        EXPECT_LT(glm::distance(read_frames(path)[0][0], expected), 1e-5) << static_cast<int>(xform.ops[0]);
    }
}

TEST_F(AlembicReader, MovesAStillMeshWithItsTransformsAndTheirInheritsFlag) {
    MadeArchive made(path, {{0.5, {1}}});
    const auto inner = made.xform("inner", {{kTranslate}, {{10, 0, 0}}, 1, {{1}, {1}, {0}}}, {made.mesh("m", {})});
    made.finish(
        {made.xform("outer", {{kScale}, {{2, 1, 1}, {3, 1, 1}, {4, 1, 1}}, 1}, {made.group("plain", {inner})})});
    EXPECT_THAT(track_x(0), ElementsAre(22, 33, 11));
    EXPECT_THAT(open_cache(path)->layout().seconds, ElementsAre(1, 1.5, 2));
}

TEST_F(AlembicReader, KeepsADeformingMeshsOwnTimesAndTakesTheNearestTransform) {
    MadeArchive made(path, {{0.4, {0}}});
    const MadeArchive::Xform xform{{kTranslate}, {{0, 0, 0}, {100, 0, 0}}};
    made.finish({made.xform("x", xform, {made.mesh("m", sliding({1, 2, 3}, 1))})});
    EXPECT_THAT(track_x(0), ElementsAre(1, 2, 103));
}

TEST_F(AlembicReader, MergesTheTimesOfMeshesThatAreSampledDifferently) {
    MadeArchive made(path, {{1, {0, 0.25}}, {TimeSampling::kNeverRepeats, {1e-7, 1.25}}});
    made.finish({made.mesh("cyclic", sliding({1, 2, 3, 4}, 1)), made.mesh("listed", sliding({5, 6}, 2)),
                 made.mesh("still", {.schema = alembic::kSubdivisionSchema})});
    const CacheLayout layout = open_cache(path)->layout();
    EXPECT_THAT(layout.seconds, ElementsAre(0, 0.25, 1, 1.25));
    EXPECT_THAT(track_x(0), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(track_x(3), ElementsAre(5, 5, 6, 6));
    EXPECT_THAT(track_x(0, {.object = "listed"}), ElementsAre(5, 6));
    EXPECT_FALSE(layout.tracks[0].skips_frames);
    EXPECT_TRUE(layout.tracks[1].skips_frames);
    EXPECT_FALSE(layout.tracks[2].skips_frames);
}

TEST_F(AlembicReader, PlacesInstancesAlsoThroughOtherInstances) {
    MadeArchive made(path);
    const auto at = [&](const char* name, double x, const MadeArchive::Object& child) {
        return made.xform(name, {{kTranslate}, {{x, 0, 0}}}, {child});
    };
    made.finish({at("first", 100, made.instance("copy", "/source")), at("source", 10, made.mesh("m", {})),
                 at("last", 1000, made.instance("shape", "/first/copy/m"))});
    EXPECT_EQ(open_cache(path)->layout().tracks[0].path, "/first/copy/m");
    EXPECT_THAT(track_x(0), ElementsAre(111));
    EXPECT_THAT(track_x(3), ElementsAre(11));
    EXPECT_THAT(track_x(6), ElementsAre(1001));
}

TEST_F(AlembicReader, WindsFacesOutwardsUnderAMirrorToo) {
    MadeArchive made(path);
    made.finish({made.mesh("plain", {}), made.xform("mirror", {{kScale}, {{-1, 1, 1}}}, {made.mesh("m", {})})});
    const CacheLayout layout = open_cache(path)->layout();
    EXPECT_THAT(layout.tracks[0].faces.corners, ElementsAre(0, 1, 2));
    EXPECT_THAT(layout.tracks[1].faces.corners, ElementsAre(2, 1, 0));
}

TEST_F(AlembicReader, DropsCornersThatNoFaceUses) {
    MadeArchive made(path);
    made.finish({made.mesh("m", {.corners = {{2, 1, 0, 1}}})});
    EXPECT_THAT(open_cache(path)->layout().tracks[0].faces.corners, ElementsAre(0, 1, 2));
}

TEST_F(AlembicReader, ChoosesObjectsByPathOrByAnUnambiguousName) {
    MadeArchive made(path);
    made.finish({made.group("a", {made.mesh("body", sliding({1}, 0)), made.mesh("eye", sliding({2}, 0))}),
                 made.group("ab", {made.mesh("body", sliding({3}, 0))})});
    for (const char* group : {"/a", "a", "/a/"}) EXPECT_EQ(read_frames(path, {group})[0].size(), 6) << group;
    for (const char* eye : {"/a/eye", "eye", "a/eye", "|a|eye"}) EXPECT_THAT(track_x(0, {eye}), ElementsAre(2)) << eye;
    EXPECT_THAT(refusal({"body"}), AllOf(StartsWith("object_ambiguous"), HasSubstr("/a/body, /ab/body")));
    for (const char* absent : {"/eye", "ye", "A"}) EXPECT_THAT(refusal({absent}), StartsWith("object_not_found"));
}

TEST_F(AlembicReader, RefusesChangingTopologyOnlyWithinTheChosenFramesAndMeshes) {
    MadeArchive made(path, {{0.1, {10}}});
    MadeArchive::Mesh grows = sliding({1, 2, 3, 4}, 1), flips = grows;
    grows.samples[3].emplace_back();
    flips.corners = {{2, 1, 0}, {2, 1, 0}, {0, 1, 2}, {0, 1, 2}};
    made.finish({made.mesh("grows", grows), made.mesh("flips", flips)});
    EXPECT_THAT(refusal(), AllOf(StartsWith("topology_changes: /grows"), HasSubstr("frame 3 (the file's frame 103)"),
                                 HasSubstr("from 3 vertices to 4")));
    EXPECT_THAT(refusal({.frames = {1, 2}}),
                AllOf(HasSubstr("/flips"), HasSubstr("frame 2 "), HasSubstr("faces change")));
    EXPECT_THAT(track_x(0, {.object = "flips", .frames = {2, 3}}), ElementsAre(3, 4));
    EXPECT_EQ(read_frames(path, {.frames = {3, 3}})[0].size(), 7);
}

TEST_F(AlembicReader, SkipsMeshesThatAreAlwaysEmpty) {
    MadeArchive made(path);
    made.finish(
        {made.mesh("unsampled", {{}, 0, {}, {}}), made.mesh("empty", {{{}}, 0, {{}}, {{}}}), made.mesh("m", {})});
    EXPECT_EQ(open_cache(path)->layout().tracks.size(), 1);
    EXPECT_THAT(refusal({"unsampled"}), StartsWith("cache_empty"));
    EXPECT_THAT(refusal({"empty"}), StartsWith("cache_empty"));
}

}  // namespace
}  // namespace supple::testing
