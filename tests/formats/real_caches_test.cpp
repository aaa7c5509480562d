#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/alembic/archive.h"
#include "scene/bounds.h"
#include "support/caches.h"
#include "support/errors.h"
#include "support/files.h"

// Other programs' caches, against values that the reference Alembic library and numpy computed from them.
namespace supple::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::HasSubstr;

json read_json(const fs::path& path) { return json::parse(read_file(path)); }

void expect_points(const std::vector<Point>& points, const json& expected) {
    if (points.empty()) return;
    const Bounds bounds = bounds_of(points);
    glm::dvec3 sum(0);
    for (const Point& point : points) sum += point;
    const double tolerance = 1e-6 * (glm::length(bounds.low) + glm::length(bounds.high));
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
    EXPECT_EQ(std::string(archive.sampling(mesh).kind()), expected["time_sampling"]);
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
    EXPECT_EQ(std::string(archive.metadata("_ai_Application")), expected["application"]);
    EXPECT_EQ(json(archive.objects_by_schema()), expected["objects"]);
    ASSERT_EQ(archive.time_samplings().size(), expected["time_samplings"].size());
    for (size_t index = 0; index < archive.time_samplings().size(); ++index) {
        const alembic::TimeSampling& sampling = archive.time_samplings()[index];
        EXPECT_EQ(std::string(sampling.kind()), expected["time_samplings"][index]["kind"]);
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

}  // namespace
}  // namespace supple::testing
