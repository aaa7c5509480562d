#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/alembic/archive.h"
#include "formats/obj/parser.h"
#include "formats/scene_file.h"
#include "scene/animation.h"
#include "scene/bounds.h"
#include "support/caches.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/points.h"

// Other programs' caches and glTF files, against values that the Alembic library, numpy and three.js computed from
// them.
namespace supple::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::HasSubstr;

json read_json(const fs::path& path) { return json::parse(read_file(path)); }

// The tolerance is by default that of single precision.
void expect_points(std::span<const Point> points, const json& expected, double tolerance = 0) {
    if (points.empty()) return;
    const Bounds bounds = bounds_of(points);
    glm::dvec3 sum(0);
    for (const Point& point : points) sum += point;
    if (tolerance == 0) tolerance = 1e-6 * (glm::length(bounds.low) + glm::length(bounds.high));
    const std::map<std::string, glm::dvec3> found{{"bbox_min", bounds.low},
                                                  {"bbox_max", bounds.high},
                                                  {"centroid", sum / static_cast<double>(points.size())},
                                                  {"first_vertex", points.front()},
                                                  {"middle_vertex", points[points.size() / 2]},
                                                  {"last_vertex", points.back()}};
    for (const auto& [key, point] : found) {
        for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(point[axis], expected.at(key)[axis], tolerance) << key;
    }
}

void expect_sample(const alembic::Archive& archive, const alembic::PlacedMesh& mesh, size_t sample, double seconds,
                   const json& expected) {
    SCOPED_TRACE(expected.dump());
    EXPECT_NEAR(seconds, expected["time"], 1e-7);
    std::vector<Point> points(archive.vertex_count(mesh, sample));
    ASSERT_EQ(points.size(), expected["vertices"]);
    const Faces faces = archive.faces(mesh, sample);
    ASSERT_EQ(faces.sizes.size(), expected["faces"]);
    EXPECT_EQ(faces.corners.size(), expected["indices"]);
    if (!faces.sizes.empty()) {
        EXPECT_EQ(json(std::vector(faces.corners.begin(), faces.corners.begin() + faces.sizes[0])),
                  expected["first_face"]);
    }
    archive.read_points(mesh, sample, seconds, points);
    expect_points(points, expected);
}

// As `convert --object PATH --frames N:N` reads it.
void expect_frame(const fs::path& file, const std::string& object, size_t frame, const json& expected) {
    if (expected["vertices"] == 0) return;
    const auto cache = open_cache(file, {.object = object, .frames = {frame, frame}});
    expect_points(read_frame(*cache, 0), expected);
}

void expect_mesh(const alembic::Archive& archive, const alembic::PlacedMesh& mesh, const json& expected) {
    EXPECT_EQ(mesh.path, expected["path"].get<std::string>());
    EXPECT_EQ(mesh.geometry->is_subdivision ? "SubD" : "PolyMesh", expected["type"]);
    EXPECT_EQ(mesh.is_instance, expected["instance"]);
    EXPECT_EQ(archive.sample_count(mesh), expected["sample_count"]);
    EXPECT_EQ(std::string(archive.sampling(mesh).kind()), expected["time_sampling"].get<std::string>());
    EXPECT_EQ(!archive.transform_clocks(mesh).empty(), expected["xform_animated"]);
    const bool only_moves = expected.contains("xform_samples");
    for (const json& sample : expected["samples"]) {
        const size_t index = sample["index"];
        expect_sample(archive, mesh, index, archive.sampling(mesh).seconds_of(index), sample);
        if (!only_moves) expect_frame(archive.path(), mesh.path, index, sample);
    }
    if (!only_moves) return;
    const CacheLayout layout = open_cache(archive.path(), {.object = mesh.path})->layout();
    ASSERT_EQ(layout.frame_count, expected["xform_sample_count"]);
    const std::array frames{size_t{0}, layout.frame_count / 2, layout.frame_count - 1};
    for (size_t index = 0; index < frames.size(); ++index) {
        expect_sample(archive, mesh, 0, layout.seconds[frames[index]], expected["xform_samples"][index]);
        expect_frame(archive.path(), mesh.path, frames[index], expected["xform_samples"][index]);
    }
}

void expect_archive(const fs::path& file, const json& expected) {
    const alembic::Archive archive(file);
    EXPECT_EQ(std::string(archive.metadata("_ai_Application")), expected["application"].get<std::string>());
    EXPECT_EQ(json(archive.objects_by_schema()), expected["objects"]);
    ASSERT_EQ(archive.time_samplings().size(), expected["time_samplings"].size());
    for (size_t index = 0; index < archive.time_samplings().size(); ++index) {
        const alembic::TimeSampling& sampling = archive.time_samplings()[index];
        EXPECT_EQ(std::string(sampling.kind()), expected["time_samplings"][index]["kind"].get<std::string>());
        EXPECT_EQ(sampling.times.size(), expected["time_samplings"][index]["stored_times"]);
    }
    ASSERT_EQ(archive.meshes().size(), expected["meshes"].size());
    for (size_t index = 0; index < archive.meshes().size(); ++index) {
        expect_mesh(archive, archive.meshes()[index], expected["meshes"][index]);
    }
}

TEST(RealCaches, EveryOgawaArchiveGivesTheReferenceLibrarysValues) {
    SKIP_WITHOUT_SHARED_DATA();
    size_t checked = 0;
    for (const char* folder : {"alembic", "dem-bones"}) {
        for (const auto& entry : fs::directory_iterator(shared_data() / folder)) {
            const fs::path& file = entry.path();
            if (file.extension() != ".abc") continue;
            SCOPED_TRACE(file);
            const json expected = read_json(fs::path(file).replace_extension(".expected.json"));
            if (expected["format"] != "ogawa") continue;
            expect_archive(file, expected);
            ++checked;
        }
    }
    EXPECT_GE(checked, 16);
}

TEST(RealCaches, ThoseThatCannotBeStreamedSayWhy) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto refusal = [](const char* name) {
        return error_of([&] { open_cache(shared_data() / "alembic" / name); });
    };
    EXPECT_THAT(refusal("maya2013_hdf5.abc"), AllOf(HasSubstr("is an HDF5 file"), HasSubstr("-dataFormat ogawa")));
    EXPECT_THAT(refusal("maya2016_points_only.abc"), HasSubstr("cache_empty"));
    EXPECT_THAT(refusal("openframeworks_mixed.abc"),
                AllOf(HasSubstr("topology_changes: /polymesh"), HasSubstr("at frame 1 ")));
}

TEST(RealCaches, FramesAreNumberedAsTheirAuthorsSawThem) {
    SKIP_WITHOUT_SHARED_DATA();
    const CacheLayout rounded = open_cache(shared_data() / "alembic/usd_cube_anim.abc")->layout();
    EXPECT_EQ(rounded.frames_per_second, 24);
    EXPECT_EQ(rounded.frame_numbers, (std::vector<double>{1, 2, 3, 4, 5}));
}

TEST(RealCaches, EveryPc2GivesItsValues) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const std::string name : {"max_box.pc2", "blender3_rigged_figure.pc2"}) {
        const json expected = read_json(shared_data() / "caches" / (name + ".expected.json"));
        const auto cache = open_cache(shared_data() / "caches" / name);
        EXPECT_EQ(cache->layout().vertex_count(), expected["points"]);
        EXPECT_EQ(cache->layout().frame_count, expected["frames"]);
        EXPECT_EQ(cache->layout().frame_numbers[0], expected["start_frame"]);
        for (const json& sample : expected["samples"]) expect_points(read_frame(*cache, sample["index"]), sample);
    }
}

TEST(RealCaches, EveryMddGivesItsValues) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const std::string name : {"cloth.mdd", "blender3_rigged_figure.mdd"}) {
        const json expected = read_json(shared_data() / "caches" / (name + ".expected.json"));
        const auto cache = open_cache(shared_data() / "caches" / name);
        EXPECT_EQ(cache->layout().vertex_count(), expected["points"]);
        EXPECT_EQ(cache->layout().frame_count, expected["frames"]);
        EXPECT_EQ(cache->layout().frames_per_second, 24);
        EXPECT_NEAR(cache->layout().seconds.back(), expected["last_time"], 1e-6);
        for (const json& sample : expected["samples"]) expect_points(read_frame(*cache, sample["index"]), sample);
    }
}

TEST(RealCaches, MaxsObjFramesAreOneSequence) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto cache = open_cache(shared_data() / "caches/max_box_frame_48.obj");
    EXPECT_EQ(cache->layout().frame_numbers, (std::vector<double>{44, 48}));
    EXPECT_EQ(cache->layout().tracks.at(0).path, "/Box001");
    EXPECT_EQ(read_frame(*cache, 0), read_obj_points(shared_data() / "caches/max_box_frame_44.obj"));
}

TEST(RealCaches, MaxsPc2HoldsItsObjFramesWithoutTheObjectsTranslation) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto cached = read_frames(shared_data() / "caches/max_box.pc2", {.frames = {4, 8}});
    const auto exported = read_frames(shared_data() / "caches/max_box_frame_44.obj");
    const Point translation(bounds_of(exported[0]).low - bounds_of(cached[0]).low);
    for (size_t frame = 0; frame < 2; ++frame) {
        ASSERT_EQ(exported.at(frame).size(), cached[4 * frame].size());
        // In another order.
        for (const Point& point : cached[4 * frame]) {
            const auto is_it = [&](Point other) { return glm::distance(point + translation, other) < 1e-3; };
            ASSERT_TRUE(std::ranges::any_of(exported[frame], is_it)) << frame;
        }
    }
}

TEST(RealCaches, EveryObjGivesTheVerticesThatItLists) {
    SKIP_WITHOUT_SHARED_DATA();
    size_t checked = 0;
    for (const auto& entry : fs::recursive_directory_iterator(shared_data())) {
        if (entry.path().extension() != ".obj") continue;
        EXPECT_TRUE(obj::parse(entry, read_file(entry)).points == read_obj_points(entry)) << entry;
        ++checked;
    }
    EXPECT_GE(checked, 38);
}

TEST(RealCaches, MayasCachesHoldItsFramesWithoutTheirObjectsTransforms) {
    SKIP_WITHOUT_SHARED_DATA();
    const fs::path folder = shared_data() / "maya-cache";
    for (const std::string cube : {"1", "2"}) {
        const CacheOptions shape{.object = "pCubeShape" + cube};
        const auto all = read_frames(folder / "sine_mxsf_regular/cache.mcx", shape);
        const auto odd = read_frames(folder / "sine_mcmf_undersample/cacheFrame7.mc", shape);
        ASSERT_EQ(all.size(), 30);
        ASSERT_EQ(odd.size(), 15);
        for (size_t frame = 0; frame < odd.size(); ++frame) EXPECT_EQ(odd[frame], all[2 * frame]);

        auto exported = read_frames(folder / "maya_cache_sine_12.obj", {.object = "pCube" + cube});
        const Point translation = exported[0][0] - all[11][0];
        for (std::vector<Point>& points : exported)
            for (Point& point : points) point -= translation;
        EXPECT_LT(farthest_apart(exported.at(0), all[11]), 1e-5);
        EXPECT_LT(farthest_apart(exported.at(1), all[17]), 1e-5);
    }
}

void expect_gltf_points(const std::vector<Point>& points, const json& primitives, double share = 1e-6) {
    const Bounds bounds = bounds_of(points);
    std::span<const Point> rest = points;
    for (const json& primitive : primitives) {
        const size_t count = primitive["vertices"];
        ASSERT_LE(count, rest.size());
        expect_points(rest.first(count), primitive, share * glm::distance(bounds.low, bounds.high));
        rest = rest.subspan(count);
    }
    EXPECT_TRUE(rest.empty());
}

// SimpleSkin's keys have three digits, so they are not of unit length. Supple normalises them. three.js does not, and
// from a quaternion of squared length n it builds a matrix that moves each point n times as far as the rotation does.
void shrink_as_three_js(const Scene& scene, double seconds, std::span<Point> points) {
    const Channel& turn = scene.takes.at(0).layers.at(0).channels.at(0);
    Keys squared_length = turn.w;
    for (size_t key = 0; key < turn.w.values.size(); ++key)
        squared_length.values[key] = std::pow(std::hypot(turn.w.values[key], turn.components[2].values[key]), 2.0F);
    for (size_t vertex = 0; vertex < points.size(); ++vertex)
        points[vertex] = glm::mix(scene.rig.rest[vertex], points[vertex], value_at(squared_length, seconds));
}

TEST(RealGltf, EveryFileGivesTheValuesOfThreeJs) {
    SKIP_WITHOUT_SHARED_DATA();
    size_t checked = 0;
    for (const auto& entry : fs::directory_iterator(shared_data() / "gltf")) {
        const fs::path& file = entry.path();
        if (file.extension() != ".glb" && file.extension() != ".gltf") continue;
        SCOPED_TRACE(file);
        const json expected = read_json(fs::path(file).replace_extension(".expected.json"));
        const auto scene = std::make_shared<const Scene>(read_scene(file));
        expect_gltf_points(deformed(scene->rig, stored_pose(*scene)), expected["rest"]);
        ASSERT_EQ(scene->takes.size(), expected["clips"].size());
        for (const json& clip : expected["clips"]) {
            const Take& take = scene->takes[clip["index"]];
            EXPECT_NEAR(take.stop_seconds, clip["duration"], 1e-5);
            const Animation animation(scene, scene, {take.name});
            for (const json& sample : clip["samples"]) {
                std::vector<Point> points = deformed(scene->rig, animation.pose_at(sample["time"]));
                const bool has_rough_keys = file.stem() == "SimpleSkin";
                if (has_rough_keys) shrink_as_three_js(*scene, sample["time"], points);
                expect_gltf_points(points, sample["meshes"], has_rough_keys ? 2e-4 : 1e-6);
            }
        }
        ++checked;
    }
    EXPECT_GE(checked, 13);
    EXPECT_THAT(error_of([] { read_scene(shared_data() / "gltf/draco/RiggedSimple.gltf"); }),
                HasSubstr("KHR_draco_mesh_compression"));
}

}  // namespace
}  // namespace supple::testing
