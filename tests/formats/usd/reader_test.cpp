#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "base/file.h"
#include "base/parallel.h"
#include "formats/fbx/sample.h"
#include "support/caches.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/points.h"

namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Empty in a build without OpenUSD.
constexpr std::string_view kUsdRoot = SUPPLE_USD_ROOT;

// The hero stands 10 along X at frame 1 and 30 at frame 3, turned 90 degrees about Z. Its body's last vertex rises.
constexpr std::string_view kScene = R"(#usda 1.0
(
    metersPerUnit = 0.3048
    upAxis = "Z"
    timeCodesPerSecond = 30
)
def Xform "hero" {
    double3 xformOp:translate.timeSamples = { 1: (10, 0, 0), 3: (30, 0, 0) }
    float xformOp:rotateZ = 90
    uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateZ"]
    def Mesh "body" {
        int[] faceVertexCounts = [3]
        int[] faceVertexIndices = [0, 1, 2]
        point3f[] points.timeSamples = {
            1: [(0, 0, 0), (1, 0, 0), (0, 1, 1)],
            2: [(0, 0, 0), (1, 0, 0), (0, 1, 2)],
            3: [(0, 0, 0), (1, 0, 0), (0, 1, 3)],
        }
    }
    # more
}
)";
constexpr std::string_view kPin = R"(def Points "pin" { point3f[] points = [(2, 0, 0)]; })";

class Usd : public ::testing::Test {
protected:
    void SetUp() override {
        if (kUsdRoot.empty()) GTEST_SKIP() << "Built without OpenUSD; ./run test-all runs this";
    }

    std::filesystem::path stored(std::string_view text, const char* name = "the é scene.usda") const {
        write_file(folder / name, text);
        return folder / name;
    }

    std::filesystem::path with(std::string_view from, std::string_view to) const {
        return stored(replaced(std::string(kScene), from, to));
    }

    // With OpenUSD's own tools.
    std::filesystem::path converted(const std::string& name) const {
        const std::string source = to_text(stored(kScene, "source.usda")), output = to_text(folder / name);
        const std::string command =
            name.ends_with(".usdz")
                ? fmt::format(R"("{0}/bin/python" "{0}/bin/usdzip" "{1}" --asset "{2}")", kUsdRoot, output, source)
                : fmt::format(R"("{}/bin/usdcat" "{}" -o "{}")", kUsdRoot, source, output);
        EXPECT_EQ(std::system(command.c_str()), 0);
        return folder / name;
    }

    static std::string refusal(const std::filesystem::path& path, const CacheOptions& options = {}) {
        return error_of([&] { read_frames(path, options); });
    }

    static void expect_the_body(const std::filesystem::path& path) {
        const auto frames = read_frames(path);
        ASSERT_EQ(frames.size(), 3);
        for (size_t frame = 0; frame < 3; ++frame) {
            const auto n = static_cast<float>(frame + 1);
            const std::vector<Point> expected{{10 * n, 0, 0}, {10 * n, 1, 0}, {10 * n - 1, 0, n}};
            EXPECT_LT(farthest_apart(frames[frame], expected), 1e-5) << frame;
        }
    }

    TemporaryFolder folder;
};

TEST(UsdFile, IsRefusedByNameWithoutOpenUsd) {
    if (!kUsdRoot.empty()) GTEST_SKIP() << "Built with OpenUSD";
    const TemporaryFolder folder;
    for (const auto& [name, start] : {std::pair("a.usd", "#usda 1.0"), {"a.bin", "PXR-USDC"}, {"a.USDZ", "PK\3\4"}}) {
        write_file(folder / name, start);
        EXPECT_THAT(error_of([&] { open_cache(folder / name); }),
                    AllOf(StartsWith("unsupported_format"), HasSubstr("is a USD file"), HasSubstr("./run build-usd")));
    }
}

TEST_F(Usd, GivesWorldSpaceInTheFilesUnitsAndAxesInEveryEncoding) {
    expect_the_body(stored(kScene));
    expect_the_body(stored(kScene, "text.usd"));
    for (const char* name : {"a.usd", "a.usdc", "a.usdz"}) expect_the_body(converted(name));
}

TEST_F(Usd, NumbersFramesByItsClock) {
    const auto layout = open_cache(stored(kScene), {.frames = {1, 2}})->layout();
    EXPECT_THAT(layout.seconds, ElementsAre(2.0 / 30, 3.0 / 30));
    EXPECT_THAT(layout.frame_numbers, ElementsAre(2, 3));
    EXPECT_EQ(layout.frames_per_second, 30);
    EXPECT_EQ(read_frames(stored(kScene), {.frames = {1, 2}})[0], read_frames(stored(kScene))[1]);
    EXPECT_THAT(open_cache(stored(kScene), {.frames_per_second = 60})->layout().frame_numbers, ElementsAre(2, 4, 6));
    EXPECT_THAT(open_cache(with("= 30", "= 30\nframesPerSecond = 15"))->layout().frame_numbers,
                ElementsAre(0.5, 1, 1.5));
    EXPECT_EQ(open_cache(with("timeCodesPerSecond = 30", ""))->layout().seconds[0], 1.0 / 24);
}

TEST_F(Usd, GivesARigidShapeItsTransformsFramesAndAStillOneAFrame) {
    const auto rigid = read_frames(with("# more", kPin), {.object = "pin"});
    ASSERT_EQ(rigid.size(), 2);
    EXPECT_TRUE(is_near(rigid[1][0], {30, 2, 0}));
    const std::string reset = R"(; uniform token[] xformOpOrder = ["!resetXformStack!"]; })";
    EXPECT_THAT(read_frames(with("# more", replaced(std::string(kPin), "; }", reset)), {.object = "pin"}),
                ElementsAre(ElementsAre(Point(2, 0, 0))));
}

TEST_F(Usd, ShowsTheNearestPointsAndNeverBlendsThem) {
    const auto cache = open_cache(with(
        "# more", R"(def Points "pin" { point3f[] points.timeSamples = { 1: [(0, 0, 5)], 2.25: [(0, 0, 9)] }; })"));
    EXPECT_THAT(cache->layout().frame_numbers, ElementsAre(1, 2, 2.25, 3));
    EXPECT_TRUE(cache->layout().tracks.at(1).skips_frames);
    EXPECT_EQ(read_frame(*cache, 1)[3].z, 9);
    EXPECT_EQ(read_frame(*cache, 2)[2].z, 2);
}

TEST_F(Usd, WindsFacesCounterClockwiseWhateverTheOrientationOrMirror) {
    const auto faces_up = [&](bool left_handed, bool mirrored) {
        const auto cache =
            open_cache(with("int[] faceVertexCounts",
                            fmt::format(R"(uniform token orientation = "{}Handed"; float3 xformOp:scale = (1, 1, {})
                           uniform token[] xformOpOrder = ["xformOp:scale"]; int[] faceVertexCounts)",
                                        left_handed ? "left" : "right", mirrored ? -1 : 1)));
        const std::vector<Point> points = read_frame(*cache, 0);
        const std::vector<uint32_t>& corners = cache->layout().tracks.at(0).faces.corners;
        return glm::cross(points[corners[1]] - points[corners[0]], points[corners[2]] - points[corners[0]]).z > 0;
    };
    EXPECT_TRUE(faces_up(false, false));
    EXPECT_FALSE(faces_up(true, false));
    EXPECT_FALSE(faces_up(false, true));
    EXPECT_TRUE(faces_up(true, true));
}

TEST_F(Usd, ReadsInstancesAndHiddenShapesButNoPrototypes) {
    const auto cache = open_cache(stored(std::string(kScene) + replaced(R"(
class "model" { PIN }
def Xform "left" (instanceable = true; references = </model>) { token visibility = "invisible"; }
def Xform "right" (instanceable = true; references = </model>) {
    uniform token purpose = "proxy"
    double3 xformOp:translate = (0, 7, 0)
    uniform token[] xformOpOrder = ["xformOp:translate"]
}
def "off" (active = false; references = </model>) {}
def PointInstancer "crowd" (references = </model>) {}
def Mesh "empty" {}
)",
                                                                        "PIN", fmt::format("\n{}\n", kPin))));
    EXPECT_THAT(cache->layout().tracks, ElementsAre(Field(&Track::path, "/hero/body"), Field(&Track::path, "/left/pin"),
                                                    Field(&Track::path, "/right/pin")));
    EXPECT_EQ(read_frame(*cache, 0).back(), Point(2, 7, 0));
}

TEST_F(Usd, ComposesLayersAndRefusesToGoOnWithoutOne) {
    const auto shot = stored("#usda 1.0\n(\ntimeCodesPerSecond = 60\nsubLayers = [@./sim.usda@ (offset = 100)]\n)\n");
    EXPECT_THAT(refusal(shot), AllOf(StartsWith("cache_damaged"), HasSubstr("sim.usda")));
    stored(kScene, "sim.usda");
    expect_the_body(shot);
    EXPECT_THAT(open_cache(shot)->layout().frame_numbers, ElementsAre(102, 104, 106));
}

TEST_F(Usd, ReadsAFileAFrameAsValueClipsAndNoticesAMissingOne) {
    const auto shot = stored(R"(#usda 1.0
def Points "pin" (clips = { dictionary default = {
    string primPath = "/pin"
    asset[] assetPaths = [@./sim.1.usda@, @./sim.2.usda@]
    double2[] active = [(1, 0), (2, 1)]
    double2[] times = [(1, 1), (2, 2)]
}}) { point3f[] points; }
)");
    const auto clip = [](int frame) {
        return fmt::format("#usda 1.0\nover \"pin\" {{ point3f[] points.timeSamples = {{ {0}: [({0}, 0, 0)] }}; }}\n",
                           frame);
    };
    stored(clip(1), "sim.1.usda");
    EXPECT_THAT(refusal(shot), AllOf(StartsWith("cache_damaged"), HasSubstr("sim.2.usda")));
    stored(clip(2), "sim.2.usda");
    EXPECT_THAT(read_frames(shot), ElementsAre(ElementsAre(Point(1, 0, 0)), ElementsAre(Point(2, 0, 0))));
}

TEST_F(Usd, RefusesChangingTopologyOnlyWithinTheChosenFrames) {
    const auto grows = with("(0, 1, 3)", "(0, 1, 3), (4, 4, 4)");
    EXPECT_THAT(refusal(grows), AllOf(StartsWith("topology_changes: /hero/body"),
                                      HasSubstr("frame 2 (the file's frame 3)"), HasSubstr("3 vertices to 4")));
    EXPECT_EQ(read_frames(grows, {.frames = {0, 1}}).size(), 2);
    EXPECT_THAT(refusal(with("Indices = [0, 1, 2]", "Indices.timeSamples = { 1: [0, 1, 2], 2: [0, 2, 1] }")),
                AllOf(HasSubstr("frame 1 "), HasSubstr("Its faces change")));
    expect_the_body(with("Indices = [0, 1, 2]", "Indices.timeSamples = { 1: [0, 1, 2], 2: [0, 1, 2] }"));
}

TEST_F(Usd, RefusesTheBindPoseOfASkinnedMesh) {
    const std::string bound =
        replaced(std::string(kScene), "int[] face", "float[] primvars:skel:jointWeights = [1]; int[] face");
    EXPECT_THAT(refusal(stored(replaced(bound, "Xform", "SkelRoot"))), HasSubstr("is deformed by UsdSkel"));
    // Baking turns the root into a plain transform, and leaves the weights.
    expect_the_body(stored(bound));
}

TEST_F(Usd, EachFaultIsNamed) {
    const std::vector<std::array<std::string_view, 3>> faults{
        {"[0, 1, 2]", "[0, 1, 3]", "do not fit"},
        {"[0, 1, 2]", "[0, 1, -1]", "do not fit"},
        {"= [3]", "= [4]", "do not fit"},
        {"int[] faceVertexCounts = [3]", R"(string faceVertexCounts = "3")", "faceVertexCounts has the type"},
        {"(0, 1, 2)", "(0, 1,5, 2)", "cache_damaged"},
        {"= 30", "= 0", "0 time codes"},
        {"float xformOp:rotateZ", "float xformOp:rotateY", "xformOp:rotateZ"},
        {"def Mesh", "def BasisCurves", "cache_empty"}};
    for (const auto& [from, to, message] : faults)
        EXPECT_THAT(refusal(with(from, to)), AllOf(HasSubstr("the é scene.usda"), HasSubstr(std::string(message))));
    EXPECT_THAT(refusal(stored(kScene, "scene.txt")), HasSubstr("End its name with .usd"));
    EXPECT_THAT(refusal(stored(kScene), {.object = "tail"}), StartsWith("object_not_found"));
    const std::string whole = read_file(converted("a.usdc"));
    for (size_t size = 8; size < whole.size(); size += 53)
        EXPECT_THAT(refusal(stored(whole.substr(0, size), "cut.usdc")), StartsWith("cache_damaged")) << size;
}

TEST_F(Usd, IsReadFromSeveralThreads) {
    const auto path = converted("a.usdc");
    const auto expected = read_frames(path);
    const auto cache = open_cache(path);
    parallel_for(3000, [&](size_t index) { EXPECT_EQ(read_frame(*cache, index % 3), expected[index % 3]); });
}

}  // namespace
}  // namespace supple::testing
