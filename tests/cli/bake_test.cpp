#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/run_supple.h"
#include "scene/bounds.h"
#include "support/caches.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;

class BakeCommand : public ::testing::Test {
protected:
    BakeCommand() { write_fbx(rig, scene); }

    json bake(const char* output, const std::vector<std::string>& options, int exit_code = 0) const {
        std::vector<std::string> arguments{"bake", "--rig", rig, "--anim", rig, "-o", to_text(folder / output)};
        arguments.insert(arguments.end(), options.begin(), options.end());
        return run_supple_json(arguments, exit_code);
    }

    static std::vector<Point> in_metres_z_up(std::vector<Point> points) {
        align(inverse(kFromMetresZUp), points);
        return points;
    }

    TemporaryFolder folder;
    std::string rig = to_text(folder / "tube.fbx"), like = to_text(folder / "like.pc2");
    Scene scene = tube_scene(12);
    Frames skinned = bulge_tube(scene.rig, poses_of(scene), 0);
};

TEST_F(BakeCommand, WritesTheRigsOwnDeformationWithItsFacesAndTimes) {
    EXPECT_EQ(bake("a.abc", {})["frames"], 12);
    const Frames frames = read_frames(folder / "a.abc");
    for (size_t frame = 0; frame < 12; ++frame) EXPECT_LT(furthest(frames[frame], skinned[frame]), 1e-3) << frame;

    bake("b.abc", {"--frames", "3:4"});
    const CacheLayout layout = open_cache(folder / "b.abc")->layout();
    EXPECT_THAT(read_frames(folder / "b.abc"), ElementsAre(frames[3], frames[4]));
    EXPECT_THAT(layout.frame_numbers, ElementsAre(3, 4));
    EXPECT_EQ(layout.tracks[0].path, "/tube/tubeShape");
    EXPECT_EQ(layout.tracks[0].faces.corners, scene.rig.meshes[0].faces.corners);
}

TEST_F(BakeCommand, WritesOneTimeAndWarnsOutsideTheTake) {
    EXPECT_TRUE(bake("a.obj", {"--take", "bend", "--time", "0.2"})["warnings"].empty());
    EXPECT_LT(furthest(read_obj_points(folder / "a.obj"), skinned[6]), 1e-3);
    EXPECT_EQ(bake("a.obj", {"--time", "6"})["warnings"][0]["code"], "time_outside_take");
}

TEST_F(BakeCommand, RefusesWhatTheFilesDoNotHave) {
    EXPECT_EQ(bake("a.pc2", {"--frames", "0:12"}, 1)["error"]["code"], "frames_out_of_range");
    EXPECT_EQ(bake("a.pc2", {"--take", "jump"}, 1)["error"]["code"], "no_such_take");
    EXPECT_EQ(bake("a.pc2", {"--time", "0", "--frames", "0:1"}, 2)["error"]["code"], "usage");
    EXPECT_EQ(bake("a.pc2", {"--object", "tube"}, 2)["error"]["code"], "usage");
    write_cache(like, {{{"", 7}}}, distinct_frames(12, 7));
    EXPECT_EQ(bake("a.pc2", {"--like", like}, 1)["error"]["code"], "vertex_count_mismatch");
    EXPECT_EQ(bake("like.pc2", {"--like", like}, 2)["error"]["code"], "usage");
    EXPECT_FALSE(exists(folder / "a.pc2"));
}

TEST_F(BakeCommand, TakesUnitsAndAxesFromACacheAndFitsNothingElse) {
    write_frames(like, bulge_tube(scene.rig, poses_of(scene)));
    bake("a.abc", {"--like", like, "--frames", "9:11"});
    EXPECT_LT(furthest(read_frames(folder / "a.abc")[1], in_metres_z_up(skinned[10])), 1e-5);
    EXPECT_EQ(open_cache(folder / "a.abc")->layout().tracks[0].faces.corners, scene.rig.meshes[0].faces.corners);
}

TEST_F(BakeCommand, PlaysAModelAsEvalScoresIt) {
    scene = tube_scene(60);
    write_fbx(rig, scene);
    write_frames(like, bulge_tube(scene.rig, poses_of(scene)));
    const std::string model = to_text(folder / "tube.supple");
    run_supple_json({"train", "--rig", rig, "--clip", rig, like, "-o", model});
    bake("a.pc2", {model, "--like", like});

    const Frames baked = read_frames(folder / "a.pc2"), truth = read_frames(like);
    float max_mm = 0;
    for (size_t frame = 0; frame < truth.size(); ++frame)
        max_mm = std::max(max_mm, 1000 * furthest(baked[frame], truth[frame]));
    const json scores = run_supple_json({"eval", model, "--rig", rig, "--clip", rig, like});
    EXPECT_NEAR(max_mm, scores["model"]["max_mm"], 0.01);
    EXPECT_LT(max_mm, scores["skinning"]["max_mm"]);
}

TEST_F(BakeCommand, FindsTheTakeThatACacheShows) {
    // Neither take starts at rest, so only the cache's own take can show its axes.
    scene.takes.push_back(tube_scene(12, 2).takes[0]);
    scene.takes[1].name = "other";
    for (Take& take : scene.takes) take.start_seconds = 2.0 / 30;
    write_fbx(rig, scene);
    write_frames(like, bulge_tube(scene.rig, poses_of(scene)));
    bake("plain.pc2", {"--take", "other"});
    bake("a.pc2", {"--take", "other", "--like", like});
    EXPECT_LT(furthest(read_frames(folder / "a.pc2")[5], in_metres_z_up(read_frames(folder / "plain.pc2")[5])), 1e-5);
}

TEST_F(BakeCommand, LeavesOutMeshesOfTheCacheThatTheRigLacks) {
    Frames frames = skinned;
    for (std::vector<Point>& points : frames) points.insert(points.begin(), 3, Point(1));
    write_cache(folder / "like.abc", {{{"/floor", 3}, {"/sim/tube", 400, scene.rig.meshes[0].faces}}}, frames);
    EXPECT_EQ(bake("a.abc", {"--like", to_text(folder / "like.abc")})["warnings"][0]["code"], "tracks_not_baked");
    EXPECT_EQ(open_cache(folder / "a.abc")->layout().tracks[0].path, "/sim/tube");
    EXPECT_LT(furthest(read_frames(folder / "a.abc")[7], skinned[7]), 1e-3);
}

float furthest_from_nearest(const std::vector<Point>& from, const std::vector<Point>& to) {
    float worst = 0;
    for (const Point& point : from) {
        float nearest = INFINITY;
        for (const Point& other : to) nearest = std::min(nearest, glm::distance(point, other));
        worst = std::max(worst, nearest);
    }
    return worst;
}

TEST_F(BakeCommand, GivesTheFramesThatMayaMaxAndBlenderExported) {
    SKIP_WITHOUT_SHARED_DATA();
    std::ifstream table(shared_data() / "fbx/cases.tsv");
    size_t checked = 0;
    for (std::string line; std::getline(table, line);) {
        if (line.starts_with("fbx\t")) continue;
        SCOPED_TRACE(line);
        std::istringstream row(line);
        std::array<std::string, 4> cells;
        for (std::string& cell : cells) std::getline(row, cell, '\t');
        rig = to_text(shared_data() / "fbx" / cells[0]);
        bake("a.obj", {"--take", cells[1], "--time", cells[2]});
        const auto baked = read_obj_points(folder / "a.obj"),
                   expected = read_obj_points(shared_data() / "fbx" / cells[3]);
        const Bounds bounds = bounds_of(expected);
        EXPECT_LT(std::max(furthest_from_nearest(baked, expected), furthest_from_nearest(expected, baked)),
                  1e-3 * glm::distance(bounds.low, bounds.high));
        ++checked;
    }
    EXPECT_GE(checked, 61);
}

}  // namespace
}  // namespace supple::testing
