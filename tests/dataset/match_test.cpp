#include "dataset/match.h"

#include <gmock/gmock.h>

#include "dataset/memory_cache.h"
#include "support/errors.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct Match : ::testing::Test {
    Findings findings;
    ClipOptions options;

    // A body of 100 vertices and two eyes of 10, whose shapes tell nothing.
    std::vector<VertexRun> match(const std::vector<Track>& tracks) {
        Rig rig{.meshes = {{"Body.001", 0, 100}, {"eyeL", 100, 10}, {"eyeR", 110, 10}}};
        for (int vertex = 0; vertex < 120; ++vertex) rig.rest.emplace_back(vertex);
        const MemoryCache cache({}, tracks);
        const Tracked tracked = match_tracks(
            {rig, {}, cache, {"rig.fbx", "anim.fbx", "sim.abc"}, options},
            [](const Mesh&, size_t, size_t) { return 0.1; }, findings);
        if (tracked.other_counts) throw Error(*tracked.other_counts);
        return tracked.runs;
    }
    std::string refusal(const std::vector<Track>& tracks) {
        return error_of([&] { match(tracks); });
    }
};

TEST_F(Match, TakesALoneTrackAsAllMeshesInOrder) { EXPECT_THAT(match({{"", 120}}), ElementsAre(VertexRun{0, 0, 120})); }

TEST_F(Match, GoesByNameThroughNamespacesCasePrefixesAndShapeSuffixes) {
    const auto expected = ElementsAre(VertexRun{0, 10, 100}, VertexRun{100, 110, 10}, VertexRun{110, 0, 10});
    EXPECT_THAT(match({{"/hero/ns:EyeRShape", 10}, {"/Body_001/Cube", 100}, {"/eyeL/eyeLShapeDeformed", 10}}),
                expected);
    EXPECT_THAT(match({{"/geo_eyeR", 10}, {"/SK_Body_001", 100}, {"/geo_eyeL_sim", 10}}), expected);
    EXPECT_TRUE(findings.empty());
}

TEST_F(Match, FallsBackOnVertexCountsAndSkipsExtraTracks) {
    EXPECT_THAT(match({{"/floor", 4}, {"/eyeR", 10}, {"/a", 10}, {"/b", 100}}),
                ElementsAre(VertexRun{0, 24, 100}, VertexRun{100, 14, 10}, VertexRun{110, 4, 10}));
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_EQ(findings[0].code, "matched_by_count");
    EXPECT_THAT(findings[1].message, HasSubstr("/floor"));
}

TEST_F(Match, FindsSomeMeshesMergedAndWarnsOfThoseWithoutATrack) {
    EXPECT_THAT(match({{"/eyes", 20}, {"/Body_001", 100}}), ElementsAre(VertexRun{0, 20, 100}, VertexRun{100, 0, 20}));
    EXPECT_TRUE(findings.empty());
    EXPECT_THAT(match({{"", 100}}), ElementsAre(VertexRun{0, 0, 100}));
    EXPECT_EQ(findings.back().code, "meshes_without_track");
}

TEST_F(Match, RefusesToGuessBetweenTracksOfOneSizeUnlessTold) {
    const std::vector<Track> tracks = {{"/a", 100}, {"/b", 10}, {"/c", 10}};
    EXPECT_THAT(refusal(tracks), StartsWith("ambiguous_tracks"));
    EXPECT_THAT(refusal({{"/a", 100}, {"/eyeR", 10}, {"/one/eyeL", 10}, {"/two/eyeL", 10}}),
                StartsWith("ambiguous_tracks"));
    options.cache.tracks = {{"eyeL", "c"}, {"eyeR", ""}};
    EXPECT_THAT(match(tracks), ElementsAre(VertexRun{0, 0, 100}, VertexRun{100, 110, 10}));
    options.cache.tracks = {{"eyeL", "d"}};
    EXPECT_THAT(refusal(tracks), StartsWith("no_such_track"));
}

TEST_F(Match, TakesTheMeshesOfAMergedTrackInTheOrderGiven) {
    options.cache.tracks = {{"eyeR", "eyes"}, {"eyeL", "eyes"}};
    EXPECT_THAT(match({{"/eyes", 20}, {"/Body_001", 100}}),
                ElementsAre(VertexRun{0, 20, 100}, VertexRun{100, 10, 10}, VertexRun{110, 0, 10}));
}

TEST_F(Match, RefusesOtherVertexCountsWithBoth) {
    EXPECT_THAT(refusal({{"", 119}}),
                StartsWith("vertex_count_mismatch: sim.abc has 119 vertices, but rig.fbx has 120"));
    EXPECT_THAT(
        refusal({{"/Body_001", 400}, {"/proxy", 100}, {"/eyeL", 10}, {"/eyeR", 10}}),
        AllOf(StartsWith("vertex_count_mismatch"), HasSubstr("400 vertices in sim.abc"), HasSubstr("100 in rig.fbx")));
}

TEST(CacheMapping, ReadsIntoTheRigsOrderAndWritesBack) {
    const std::vector<Point> stored = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    const CacheMapping mapping{{{0, 2, 1}, {1, 0, 1}}, {2, {Axis::kPlusY, Axis::kMinusZ, Axis::kPlusX}}};
    std::vector<Point> points(2), written(3, Point(0));
    read_mapped(MemoryCache({stored}), mapping, 0, points);
    EXPECT_THAT(points, ElementsAre(Point(16, -18, 14), Point(4, -6, 2)));
    map_to_cache(mapping, points, written);
    EXPECT_THAT(written, ElementsAre(stored[0], Point(0), stored[2]));
}

}  // namespace
}  // namespace supple::testing
